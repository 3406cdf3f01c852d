"""Demo data. The standards are those of 교육부 고시 제2022-33호; the rest is made up."""

from typing import Any

Step = tuple[str, dict[str, Any]]

_MATTER = ("과학", "과학", "물질", "초3-4")
STANDARDS = [
    (
        "4과10-01",
        _MATTER,
        "물이 세 가지 상태로 변할 수 있음을 알고, 우리 주변에서 예를 찾을 수 있다.",
    ),
    (
        "4과10-02",
        _MATTER,
        "물이 얼 때, 얼음이 녹을 때, 물이 증발할 때와 끓을 때, 수증기가 응결할 때의 변화를 "
        "관찰할 수 있다.",
    ),
    (
        "4과10-03",
        _MATTER,
        "물의 상태 변화를 이용하여 물을 얻을 수 있는 장치를 설계하고 만들 수 있다.",
    ),
    (
        "4국01-01",
        ("국어", "국어", "듣기·말하기", "초3-4"),
        "중요한 내용과 주제를 파악하며 듣고 그 내용을 요약한다.",
    ),
    (
        "4수04-01",
        ("수학", "수학", "자료와 가능성", "초3-4"),
        "자료를 수집하여 그림그래프나 막대그래프로 나타내고 해석할 수 있다.",
    ),
    (
        "9수01-01",
        ("수학", "수학", "수와 연산", "중1-3"),
        "소인수분해의 뜻을 알고, 자연수를 소인수분해 할 수 있다.",
    ),
    (
        "12미적Ⅰ-01-01",
        ("수학", "미적분Ⅰ", "", "고(선택)"),
        "함수의 극한의 뜻을 알고, 이를 설명할 수 있다.",
    ),
]


def _activity(stage: str, step: str, minutes: int, content: str, notes: str = "") -> dict[str, Any]:
    return {"stage": stage, "step": step, "minutes": minutes, "content": content, "notes": notes}


def _lines(section: str, *lines: str) -> Step:
    return "update_section", {"section": section, "lines": lines}


TEMPLATE_NAME = "과학 탐구 수업 (예시)"
TEMPLATE_LINES = [
    _activity(
        "development", "활동 1", 10, "‘{topic}’ 예상하기\n모둠별로 예상과 까닭을 이야기한다."
    ),
    _activity(
        "development",
        "활동 2",
        20,
        "관찰하고 기록하기\n관찰한 결과를 예상과 비교한다.",
        "※ 실험 안전 수칙을 먼저 확인한다.",
    ),
    _activity("closing", "배움 정리", 5, "‘{topic}’에 대해 알게 된 점을 한 문장으로 정리한다."),
]

_UNIT = {"subject": "과학", "grade": "4학년 2반", "unit": "2. 물의 상태 변화", "place": "과학실"}
_CRITERION = {
    "category": "과정·기능",
    "content": "물이 얼기 전과 후의 부피와 무게를 비교하는가?",
    "method": "관찰 평가",
    "high": "측정한 값을 근거로 변화를 설명한다.",
    "middle": "변화를 관찰하여 기록한다.",
    "low": "도움을 받아 변화를 관찰한다.",
}

UNFINISHED: list[Step] = [
    ("set_lesson_meta", {**_UNIT, "lesson_number": "3/11", "topic": "얼음이 녹을 때의 변화"}),
    _lines("standards", "4과10-02"),
    _lines("objectives", "얼음이 녹을 때 부피와 무게의 변화를 말할 수 있다."),
    ("add_activity", _activity("opening", "동기 유발", 5, "언 생수병과 녹은 생수병을 비교한다.")),
]
FINISHED: list[Step] = [
    ("set_lesson_meta", {**_UNIT, "lesson_number": "2/11", "topic": "물이 얼 때의 변화"}),
    _lines("standards", "4과10-02"),
    _lines(
        "objectives",
        "물이 얼 때 부피와 무게의 변화를 관찰할 수 있다.",
        "물이 얼어 부피가 늘어나는 예를 생활에서 찾을 수 있다.",
    ),
    _lines("materials", "플라스틱 시험관, 얼음, 비커", "전자저울, 유성 펜"),
    ("add_activity", _activity("opening", "동기 유발", 5, "수도 계량기가 터진 까닭을 짐작한다.")),
    ("add_activity", _activity("development", "활동 1", 30, "얼리기 전후의 높이와 무게를 잰다.")),
    ("add_activity", _activity("closing", "배움 정리", 5, "변한 것과 그대로인 것을 정리한다.")),
    ("update_section", {"section": "evaluation", "rows": [_CRITERION]}),
]
PLANS = {
    "과학 3/11 얼음이 녹을 때의 변화 (예시)": UNFINISHED,
    "과학 2/11 물이 얼 때의 변화 (예시)": FINISHED,
}
