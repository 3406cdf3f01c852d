"""What schools call each box and column. Labels are compared folded: no spaces or punctuation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lessonplan.engine.record import LEVELS, Stage
from lessonplan.engine.text import fold

MAX_LABEL_LENGTH = 40
_MAX_HEADER_LENGTH = 14

# After "|" come names that count only where a form has none of those before it.
_NAMES = {
    "subject": "교과 과목 교과목 교과명 과목명 교과목명 관련교과 수업교과 | 교과영역",
    "grade": "대상 학년반 수업대상 지도대상 학습대상 대상학급 대상학년 학년학급 학반 대상학년반"
    " 학교급학년 | 학년 학급 대상학생 학년학기",
    "date": "일시 수업일시 일자 날짜 수업일 수업일자 수업날짜 지도일시 지도일자 | 일시및장소 시기",
    "place": "장소 수업장소 학습장소 지도장소 활동장소",
    "teacher": "지도교사 수업자 수업교사 담당교사 교사명 지도자 수업자명 교수자 교생 교육실습생"
    " | 교사 작성자 성명 담임 담임교사",
    "unit": "단원 단원명 대단원 대단원명 단원제재 학습단원 관련단원 | 중단원 영역단원",
    "lesson_number": "차시 본시차시 수업차시 해당차시 | 본시 본차시",
    "topic": "학습주제 주제 수업주제 본시주제 본시학습주제 차시주제 수업명 차시명"
    " | 제재 제재명 학습제재 소단원 소단원명 활동명 활동주제 제목",
    "pages": "교과서쪽수 쪽수 교과서쪽 교재쪽수 페이지 | 교과서 교재",
    "teaching_model": "수업모형 학습모형 교수학습모형 적용모형 적용수업모형 수업모델"
    " | 모형 교수학습방법 수업방법 수업형태 학습형태",
    "period_minutes": "수업시간 소요시간 | 시간 시량",
    "standards": "성취기준 교육과정성취기준 관련성취기준 핵심성취기준 단원성취기준",
    "objectives": "학습목표 수업목표 본시목표 본시학습목표 본시수업목표 차시목표 차시학습목표"
    " 배움목표 | 학습문제 배움문제 공부할문제 목표 활동목표 교육목표",
    "competencies": "핵심역량 교과역량 관련역량 교과핵심역량 중점역량 | 역량",
    "intent": "수업설계의도 수업의도 설계의도 수업자의도 수업자의의도 | 수업의주안점 수업주안점",
    "materials": "준비물 학습자료 수업자료 교수학습자료 학습준비물 수업준비물 준비자료"
    " 준비물및자료 자료및준비물 | 자료 활동자료 교구 매체",
    "activities": "교수학습활동 교수학습과정 수업의흐름 수업흐름 | 학습활동 활동내용",
    "opening": "도입",
    "development": "전개",
    "closing": "정리 마무리 정리및평가",
    "evaluation": "평가계획 본시평가계획 과정중심평가 과정중심평가계획 | 평가 평가내용 평가방법",
    "unit_overview": "단원의개관 단원개관 단원의개요 단원개요 | 단원설정이유 단원설정의이유",
    "unit_objectives": "단원목표 단원의목표 단원학습목표 단원의학습목표",
    "learning_sequence": "학습의계통 학습계통 단원의계통 단원의계열 학습의계열 단원의학습계열",
    "learners": "학급학생실태 학생실태 학급실태 학습자실태 학습자분석 실태분석 학생실태분석",
    "unit_schedule": "차시별지도계획 단원지도계획 단원의지도계획 지도계획 단원전개계획",
    "teaching_notes": "지도상의유의점 지도상유의점 지도시유의점 | 유의점 유의사항",
    "unit_evaluation": "단원평가계획 단원의평가계획 단원평가",
    "board_plan": "판서계획 판서",
    "formative_assessment": "형성평가 형성평가문항",
    "worksheet": "활동지 학습지",
    "references": "참고문헌 참고자료",
}
FIELDS = tuple(_NAMES)

# The first pattern that a column's header matches gives its part.
_ACTIVITY_COLUMNS = {
    "stage": "단계|^구분$",
    "notes": "유의|자료|준비물|비고|지도중점",
    "minutes": "^(소요|수업|예상)?(시간|시량)|^분$",
    "content": "교수학습(활동|과정|내용)|교사.*학생|^교사|^교수(자|활동)|가르침",
    "students": "^(예상되는)?(학생|학습자|아동|유아)",
    "activity": "활동",
    "step": "과정|내용|요소|흐름|요항|절차",
    "lesson_number": "^차시$",
}
_CRITERION_COLUMNS = {
    "method": "^(평가)?(방법|유형|도구)",
    "category": "^(평가)?(항목|영역|범주)$|^구분$",
    "content": "^(평가)?(내용|관점|요소|목표)",
    "high": "^(상|잘함|매우잘함|우수|a)$",
    "middle": "^(중|보통|b)$",
    "low": "^(하|노력요함|노력필요|노력바람|미흡|c)$",
    "levels": "^(평가|채점)기준$|^(성취|평가)?수준$",
}
_SESSION_COLUMNS = {"lesson_number": "^차시$", "topic": "주제|제재|차시명", "content": "내용|활동"}
COLUMNS = {
    "activities": _ACTIVITY_COLUMNS,
    "evaluation": _CRITERION_COLUMNS,
    "unit_schedule": _SESSION_COLUMNS,
}
# A part of a row that has no column of its own joins another's text, after this mark.
ACTIVITY_MARKS = {"students": "학생:", "notes": "※"}
CRITERION_MARKS = {"content": "내용:", "method": "방법:"} | {
    level: f"{name}:" for level, name in LEVELS.items()
}

_STAGES: dict[Stage, str] = {
    "opening": "도입|열기|들어가기|시작",
    "development": "전개|펼치기|펴기",
    "closing": "정리|마무리|닫기|맺기|정착",
}
NUMBERING = re.compile(r"\s*(?:[Ⅰ-Ⅻ]\.?|\(?(?:\d{1,2}|[IVX]{1,4}|[가나다라마바사아자차])[.)])\s*")
SUBJECT_IN_TITLE = re.compile(
    r"(?:[(\[](?P<bracketed>[^()\[\]]{0,30})[)\]]|^\s*(?P<bare>[^\d()\[\]]{1,20}?)|(?P<rings>[○◯O_]{2,}))"
    r"\s*과\s+(?:본시\s*)?(?:교수\W{0,3}ㆍ?학습|수업|학습)?\s*(?:과정안|지도안|설계안|약안|세안)"
)
TICK = re.compile(r"([□☐■☑☒▣])\s*([^□☐■☑☒▣]*)")
TICKED = "■☑☒▣"
MINUTES = re.compile(
    r"(?P<count>\d{1,3}|(?<=\()\s*)\s*(?:분|[´'’‘′`])|(?<=\()(?P<bare>\d{1,3})(?=\))"
)


class Meaning(NamedTuple):
    field: str
    rank: int


class Blank(NamedTuple):
    """The stretch of a line that follows "label:"."""

    label: str
    start: int
    end: int


_MEANINGS = {
    name: Meaning(field, rank)
    for field, names in _NAMES.items()
    for rank, group in enumerate(names.split("|"))
    for name in group.split()
}


def _spellings(label: str) -> Iterator[str]:
    if len(label := " ".join(label.split())) <= MAX_LABEL_LENGTH:
        if numbered := NUMBERING.match(label):
            label = label[numbered.end() :]
        yield fold(re.sub(r"\(.*?\)", "", label))
        yield fold(label)


def meaning(label: str) -> Meaning | None:
    return next((_MEANINGS[name] for name in _spellings(label) if name in _MEANINGS), None)


def part_of(header: str, field: str) -> str:
    """The part of an activity, criterion or session that a column with this header holds."""
    for name in _spellings(header):
        for part, pattern in COLUMNS[field].items():
            if len(name) <= _MAX_HEADER_LENGTH and re.search(pattern, name):
                return part
    return ""


def stage_of(text: str) -> Stage | None:
    return next((stage for stage, names in _STAGES.items() if re.search(names, fold(text))), None)


def is_blank(text: str) -> bool:
    """Whether a box is empty but for a prompt such as "20  년  월  일" or "(인)"."""
    return not re.sub(
        "^20(2[0-9]?)?(?=년)|^20$|학년|교시|차시|요일|[년월일반명분쪽인o]", "", fold(text)
    )


def blanks_in(line: str) -> list[Blank]:
    """The blanks of a line that starts with a label, such as "일시:      장소:      "."""
    found: list[tuple[int, int]] = []
    for colon in re.finditer("[:：]", line[:300]):
        since = max(found[-1][1] if found else 0, colon.start() - MAX_LABEL_LENGTH)
        words = (since + word.start() for word in re.finditer(r"\S+", line[since : colon.start()]))
        start = next((at for at in words if meaning(line[at : colon.start()])), None)
        if start is not None:
            found.append((start, colon.end()))
    if not found or line[: found[0][0]].strip():
        return []
    ends = [start for start, _ in found[1:]] + [len(line)]
    return [
        Blank(" ".join(line[start : stop - 1].split()), stop, end)
        for (start, stop), end in zip(found, ends, strict=True)
    ]


def subject_in(title: str) -> tuple[int, int] | None:
    match = SUBJECT_IN_TITLE.search(title) if len(title) < 100 else None
    return match.span(match.lastgroup) if match and match.lastgroup else None
