"""Plans for the tests of files."""

from io import BytesIO
from itertools import count
from random import Random

from PIL import Image, ImageDraw

from lessonplan.engine.record import STAGES, Activity, Criterion, LessonPlan, Session, Standard
from lessonplan.formats.pictures import key_of, prepare

AWKWARD = 'Q&A <물> "0℃"'


def water(**changes):
    plan = LessonPlan(
        subject="과학",
        grade="4학년 2반",
        date="2026. 5. 12.(화) 3교시",
        place="과학실",
        teacher="시범 교사",
        unit="2. 물의 상태 변화",
        lesson_number="3/11",
        topic="물이 얼 때의 부피 변화",
        pages="36~37쪽",
        teaching_model="발견 학습 모형",
        standards=[Standard(code="4과10-02", text="물이 얼 때의 변화를 관찰할 수 있다.")],
        objectives=["물이 얼면 부피가 늘어남을 설명할 수 있다.", "실험에 안전하게 참여한다."],
        competencies=["지식정보처리 역량", "협력적 소통 역량"],
        intent=["예상과 결과를 견주며 스스로 규칙을 찾게 한다."],
        materials=["시험관, 얼음, 소금", "전자저울"],
        activities=[
            Activity(stage="opening", step="동기 유발", content="언 페트병 살펴보기", minutes=4),
            Activity(stage="opening", step="문제 확인", content="오늘의 문제 읽기", minutes=3),
            Activity(
                step="활동 1",
                content="물의 높이를 표시하게 한다.\n얼린 뒤에는 어떻게 될까요?",
                students="높이를 표시하고 예상한다.",
                minutes=10,
                notes="얼음을 맨손으로 만지지 않는다.",
            ),
            Activity(step="활동 2", content="얼린 뒤의 높이 재기", minutes=12),
            Activity(step="활동 3", content="모둠의 결과 견주기", minutes=6),
            Activity(stage="closing", step="배움 정리", content="한 문장으로 말하기", minutes=5),
        ],
        evaluation=[
            Criterion(
                category="과정·기능",
                content="높이의 변화를 재는가?",
                method="관찰",
                high="스스로 정확히 잰다.",
                middle="안내를 받아 잰다.",
                low="친구와 함께 잰다.",
            ),
            Criterion(category="협력", content="역할을 나누는가?", method="동료 평가"),
        ],
    )
    return plan.model_copy(update=changes)


def detailed():
    return water(
        kind="detailed",
        unit_overview=["물은 세 가지 상태로 있다.", "생활 속의 변화를 다룬다."],
        unit_objectives=["상태 변화를 예로 들어 설명한다."],
        learning_sequence=["3학년 물질의 상태 → 4학년 물의 상태 변화"],
        learners=["실험을 좋아하나 기록은 서툴다."],
        unit_schedule=[
            Session(lesson_number="1", topic="단원 열기", content="얼음 조각 관찰"),
            Session(lesson_number="2~3", topic="물이 얼 때", content="부피와 무게 재기"),
        ],
        teaching_notes=["유리 기구를 조심히 다룬다."],
        unit_evaluation=[Criterion(category="지식·이해", content="상태를 구별한다", method="서술")],
        board_plan=["물 → 얼음: 부피가 는다"],
        formative_assessment=["겨울에 수도관이 터지는 까닭은?"],
        worksheet=["얼기 전과 뒤의 높이를 적어 봅시다."],
        references=["교사용 지도서 4-2"],
    )


def long():
    """Activities of five lines that end 끝01, 끝02 and so on."""
    stages = ["opening", *["development"] * 30, "closing"]
    text = "살펴보기\n예상하기\n재어 보기\n견주어 보기\n끝{:02}"
    activities = [
        Activity(stage=stage, step=f"활동 {n}", content=text.format(n), minutes=1)
        for n, stage in enumerate(stages, 1)
    ]
    return water(activities=activities)


def written(plan, *, but=()):
    """Every piece of text in a plan, outside the fields named."""

    def walk(value):
        if isinstance(value, str):
            yield value
        elif isinstance(value, list | dict):
            for item in value.values() if isinstance(value, dict) else value:
                yield from walk(item)

    values = plan.model_dump(exclude={"kind", *but})
    return [text for text in walk(values) if text and text not in STAGES]


def wordy(seed):
    """A plan whose cells run from one line to a whole page. Each line has its own number."""
    random, numbers = Random(seed), count(1)

    def lines(*choices):
        words = (" 가나다라" * random.choice([0, 1, 3, 9]) for _ in range(random.choice(choices)))
        return [f"줄{next(numbers):03}{more}" for more in words]

    activities = [
        Activity(stage=stage, content="\n".join(lines(1, 6, 25, 45)), notes="".join(lines(0, 1)))
        for stage in STAGES
        for _ in range(random.randint(1, 4))
    ]
    plan = water(objectives=lines(2, 5), intent=lines(1, 12), activities=activities)
    return plan, [f"줄{number:03}" for number in range(1, next(numbers))]


def picture(colour="teal", size=(600, 400), format="PNG", **options):
    image = Image.new("RGB", size, colour)
    ImageDraw.Draw(image).ellipse((10, 10, size[0] // 2, size[1] - 10), "white")
    image.save(saved := BytesIO(), format, **options)
    return saved.getvalue()


def stored_pictures():
    made = [prepare(picture()), prepare(picture("peru", (900, 500), "JPEG"))]
    return {key_of(content): content for content in made}


SURVEY = "| 문항 | 그렇다 | 아니다 |\n| --- | --- | --- |\n| 실험을 좋아한다 | 21명 | 3명 |"


def open_class():
    """A detailed plan with every kind of block, and its pictures."""
    pictures = stored_pictures()
    first, second = (f"![그림 {n}](picture:{key})" for n, key in enumerate(pictures, 1))
    plan = detailed().model_copy(deep=True)
    plan.cover, plan.school, plan.approvers = "학부모 공개 수업", "시범초등학교", "담임, 부장, 교감"
    plan.learners = [
        "가. 사전 조사",
        SURVEY,
        "나. 지도 방향",
        "  1) 기록을 돕는다.",
        "    • 틀 주기",
    ]
    plan.unit_overview += [first]
    plan.board_plan = ["학습 문제: 물이 얼면 부피는?", "1. 예상하기", second]
    plan.worksheet = ["준비물", "1. 높이를 적어 봅시다.", "2. 까닭을 써 봅시다.", "3. 표", SURVEY]
    plan.evaluation = [
        Criterion(content="재는가?", method="관찰", levels="A: 혼자\nB: 보고\nC: 함께\nD: 도움으로")
    ]
    plan.activities[
        2
    ].content = f"◉ 예상하기\n  - 어떻게 될까요?\n{first}\n---\n왜 그럴까요?\n{SURVEY}"
    plan.activities[2].students = "- 늘어납니다.\n---\n- 병이 부풀었습니다."
    return plan, pictures
