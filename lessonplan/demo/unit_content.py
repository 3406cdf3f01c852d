"""The demo's unit. A language model wrote it, and its class and figures are made up."""

from typing import Any

from lessonplan.engine.record import Activity, Criterion, LessonPlan, Stage

NAME = "5. 막대그래프"
SOURCE = "예시(언어 모델이 씀)"
OPEN_CLASS = 4
SEASONS = {"봄": 6, "여름": 4, "가을": 9, "겨울": 5}
LEFTOVERS = {"월": 8, "화": 14, "수": 4, "목": 10, "금": 6}
DETAILS = {
    "subject": "수학",
    "grade": "4학년 2반",
    "place": "4학년 2반 교실",
    "teacher": "시범 교사",
}

# Topic, content, pages, date, and the skill that it teaches.
_LESSONS = [
    ("막대그래프 알아보기", "표와 막대그래프 견주기", "112~113", "6. 8.(월) 2교시", "특징을 말할"),
    (
        "막대그래프 읽기",
        "눈금 한 칸의 크기와 수량 읽기",
        "114~115",
        "6. 9.(화) 1교시",
        "수량을 읽을",
    ),
    ("막대그래프 그리기", "그리는 차례 익히기", "116~117", "6. 10.(수) 2교시", "막대를 그릴"),
    ("조사하여 나타내기", "우리 반 자료를 그래프로 나타내기", "118~119", "6. 11.(목) 3교시", ""),
    (
        "그래프로 이야기하기",
        "그래프를 근거로 제안하기",
        "120~121",
        "6. 12.(금) 2교시",
        "뜻을 풀이할",
    ),
    ("배운 내용 확인하기", "문제를 만들어 바꾸어 풀기", "122~123", "6. 15.(월) 2교시", "문제를 풀"),
]
_WORK = [
    ("좋아하는 운동을 조사한 표를 본다.", "같은 자료의 표와 막대그래프에서 편리한 점을 찾는다."),
    (
        "눈금이 지워진 그래프를 보고 수량을 짐작한다.",
        "눈금 한 칸이 1, 2, 5인 그래프를 짝과 읽는다.",
    ),
    ("그리다 만 그래프에서 빠진 것을 찾는다.", "가로와 세로, 눈금, 막대, 제목의 차례로 그린다."),
    ("", ""),
    ("요일별 잔반 그래프를 살펴본다.", "그래프를 근거로 잔반을 줄일 방법을 제안하는 글을 쓴다."),
    ("단원에서 그린 그래프를 돌아본다.", "그래프를 보고 문제를 만들어 모둠끼리 바꾸어 푼다."),
]
SCHEDULE: list[dict[str, Any]] = [
    {"topic": topic, "content": content, "pages": pages, "standards": ["4수04-01"]}
    for topic, content, pages, _date, _skill in _LESSONS
]
TIMETABLE = [
    ["국어", "수학", "국어", "사회", "영어"],
    ["수학", "국어", "수학", "국어", "수학"],
    ["사회", "과학", "체육", "수학", "미술"],
    ["음악", "과학", "도덕", "영어", "미술"],
    ["체육", "창체", "", "음악", "국어"],
]
NOTICE = f"목요일 3교시는 학부모 공개 수업입니다.\n{SOURCE}"


def _lines(text: str) -> list[str]:
    return text.strip("\n").split("\n")


def _step(stage: Stage, step: str, minutes: int, notes: str, *turns: tuple[str, str]) -> Activity:
    content, students = ("\n---\n".join(side) for side in zip(*turns, strict=True))
    return Activity(
        stage=stage, step=step, minutes=minutes, notes=notes, content=content, students=students
    )


def brief(number: int) -> LessonPlan:
    _topic, content, _pages, date, skill = _LESSONS[number - 1]
    opening, work = _WORK[number - 1]
    return LessonPlan(
        date=f"2026. {date}",
        objectives=[f"막대그래프의 {skill} 수 있다.", "생각한 것을 그래프를 들어 설명할 수 있다."],
        materials=["모눈종이, 자"],
        activities=[
            Activity(stage="opening", step="동기 유발", minutes=5, content=opening),
            Activity(step=content, minutes=30, content=work, notes="※ 짝과 먼저 이야기하게 한다."),
            Activity(stage="closing", step="배움 정리", minutes=5, content="배움 공책에 정리한다."),
        ],
        evaluation=[
            Criterion(
                category="과정·기능", content=f"막대그래프의 {skill} 수 있는가?", method="관찰"
            )
        ],
    )


def open_class(leftovers: str, seasons: str) -> LessonPlan:
    """The arguments are the keys of its two pictures."""
    return LessonPlan(
        kind="detailed",
        date=f"2026. {_LESSONS[OPEN_CLASS - 1][3]}",
        teaching_model="문제 해결 학습",
        cover=f"학부모 공개 수업\n{SOURCE}",
        school="예시초등학교",
        approvers="담임, 부장, 교감",
        unit_overview=_lines("""
가. 단원 설정의 이유
  1) 학생들은 막대그래프를 자주 보지만, 눈금을 살피지 않고 길이만 견주곤 한다.
  2) 이 단원에서는 궁금한 것을 직접 조사하여 나타내고, 그래프를 근거로 말하는 경험을 한다.
나. 단원의 구성
  1) 1~3차시에는 막대그래프를 읽고 그리는 방법을 익힌다.
  2) 4~6차시에는 우리 반의 자료로 문제를 해결한다.
    • 조사할 주제와 항목은 학생이 정한다.
    • 그린 그래프는 교실에 붙여 두고, 학급 회의의 근거로 쓴다.
다. 다른 교과와의 연계
  1) 국어: 그래프를 근거로 제안하는 글을 쓴다.
  2) 사회: 우리 지역의 통계 자료를 읽는다.
"""),
        unit_objectives=[
            "가. 막대그래프의 특징을 알고, 수량을 읽을 수 있다.",
            "나. 자료를 수집하여 막대그래프로 나타내고 해석할 수 있다.",
            "다. 자료를 근거로 판단하려는 태도를 기른다.",
        ],
        learning_sequence=_lines("""
| 선수 학습 | 본 학습 | 후속 학습 |
| --- | --- | --- |
| 표와 그래프<br>그림그래프 | 막대그래프 | 꺾은선그래프<br>띠그래프와 원그래프 |
"""),
        learners=_lines("""
가. 사전 조사 (24명, 꾸며 낸 수치)
| 조사 내용 | 그렇다 | 보통이다 | 아니다 |
| --- | --- | --- | --- |
| 표를 보고 합계를 구할 수 있다. | 20명 | 3명 | 1명 |
| 그림그래프에서 수량을 읽을 수 있다. | 16명 | 6명 | 2명 |
| 그래프를 보고 내 생각을 말할 수 있다. | 8명 | 10명 | 6명 |
나. 좋아하는 학습 방법
| 방법 | 혼자 풀기 | 짝 활동 | 모둠 활동 | 놀이 |
| --- | --- | --- | --- | --- |
| 학생 수 | 3명 | 6명 | 7명 | 8명 |
다. 분석과 지도 방향
  1) 수량은 대체로 잘 읽지만, 그래프를 근거로 말하는 데 자신 있는 학생은 8명뿐이다.
  2) 문장 틀을 주고, 짝에게 먼저 말한 뒤에 발표하게 한다.
  3) 함께하는 활동을 좋아하는 학생이 많으므로, 조사는 모두가 움직이며 하게 한다.
  4) 그림그래프를 읽기 어려워하는 2명에게는 눈금을 써 둔 활동지를 준다.
"""),
        teaching_notes=[
            "가. 눈금 한 칸의 크기는 가장 큰 수량을 보고 학생이 정하게 한다.",
            "나. 키나 몸무게처럼 친구가 불편해할 주제는 조사하지 않는다.",
            "다. 조사한 수의 합이 전체 학생 수와 같은지 확인하게 한다.",
        ],
        unit_evaluation=[
            Criterion(category="지식·이해", content="막대그래프의 수량을 읽는가?", method="지필"),
            Criterion(category="과정·기능", content="자료를 그래프로 나타내는가?", method="산출물"),
            Criterion(category="가치·태도", content="자료를 근거로 말하는가?", method="관찰"),
        ],
        objectives=[
            "조사한 자료를 막대그래프로 나타낼 수 있다.",
            "그래프에서 알 수 있는 사실을 말할 수 있다.",
        ],
        competencies=["정보 처리 역량, 의사소통 역량"],
        intent=["우리 반의 자료로 그래프를 그려, 체험 학습을 갈 계절을 함께 정한다."],
        materials=["붙임딱지, 자, 색연필"],
        activities=[
            _step(
                "opening",
                "동기 유발",
                5,
                "◉ 잔반 그래프",
                (
                    "잔반이 가장 많은 요일은 언제인가요?\n"
                    f"![월~금요일의 잔반(kg)](picture:{leftovers})",
                    "막대가 가장 긴 화요일입니다.",
                ),
                ("오늘은 무엇을 배울까요?", "우리 반을 조사하여 막대그래프로 나타냅니다."),
            ),
            _step(
                "development",
                "활동 1\n조사하기",
                8,
                "◉ 붙임딱지\n※ 한 사람이 한 장만 붙인다.",
                ("체험 학습을 가고 싶은 계절에 붙임딱지를 붙여 봅시다.", "붙이고, 수를 센다."),
                ("빠진 사람이 없는지 어떻게 알까요?", "합계가 24명인지 확인합니다."),
            ),
            _step(
                "development",
                "활동 2\n나타내기",
                14,
                "◉ 활동지\n※ 어려워하는 학생에게는 눈금을 써 준다.",
                ("가로와 세로에 무엇을 나타낼까요?", "가로에는 계절, 세로에는 학생 수입니다."),
                ("눈금은 몇 명까지 있어야 할까요?", "가장 많은 9명까지는 있어야 합니다."),
                ("막대를 그리고 제목을 써 봅시다.", "그래프를 그리고, 짝과 바꾸어 확인한다."),
            ),
            _step(
                "development",
                "활동 3\n해석하기",
                8,
                "※ 수를 들어 말하게 한다.",
                ("그래프에서 무엇을 알 수 있나요?", "가을이 여름보다 5명 더 많습니다."),
                ("언제 가면 좋을까요?", "가장 많은 친구가 고른 가을이 좋겠습니다."),
            ),
            _step(
                "closing",
                "배움 정리",
                5,
                "◉ 형성평가 문항",
                ("막대그래프로 나타내니 무엇이 좋은가요?", "많고 적음이 한눈에 보입니다."),
                ("다음 시간에는 그래프로 제안을 해 봅니다.", "궁금한 주제를 하나씩 생각해 온다."),
            ),
        ],
        evaluation=[
            Criterion(
                category="과정·기능",
                content="조사한 자료를 막대그래프로 나타내는가?",
                method="산출물",
                high="눈금을 스스로 정해 정확히 나타낸다.",
                middle="주어진 눈금에 맞게 나타낸다.",
                low="도움을 받아 막대를 그린다.",
            )
        ],
        board_plan=_lines(f"""
학습 문제: 우리 반을 조사하여 막대그래프로 나타내어 봅시다.
① 조사하기 → ② 나타내기 → ③ 해석하기
![가고 싶은 계절별 학생 수(왼쪽부터 봄, 여름, 가을, 겨울)](picture:{seasons})
"""),
        formative_assessment=[
            "1. 눈금 한 칸이 2명일 때, 8명은 몇 칸으로 그립니까? (4칸)",
            "2. 판서의 그래프에서 둘째로 많은 학생이 고른 계절은 무엇입니까? (봄)",
        ],
        worksheet=_lines("""
1. 체험 학습을 가고 싶은 계절을 조사하여 표로 나타내어 봅시다.
| 계절 | 봄 | 여름 | 가을 | 겨울 | 합계 |
| --- | --- | --- | --- | --- | --- |
| 학생 수(명) | | | | | |
2. 표를 보고 칸을 색칠하여 막대그래프로 나타내어 봅시다.
| 학생 수(명) | 봄 | 여름 | 가을 | 겨울 |
| --- | --- | --- | --- | --- |
""")
        + [f"| {count} | | | | |" for count in range(10, 0, -1)]
        + _lines("""
3. 그래프에서 알 수 있는 사실을 두 가지 써 봅시다.
4. 체험 학습을 언제 가면 좋을지, 까닭과 함께 써 봅시다.
"""),
        references=["교육부(2022). 수학과 교육과정. 교육부 고시 제2022-33호."],
    )
