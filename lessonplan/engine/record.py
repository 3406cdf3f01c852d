"""A lesson plan as plain values: what is exported, imported and checked against the contract.

One record gives both the brief plan (약안) and the detailed plan (세안). A blank stays blank.
The header, the standards and a row's names are plain text. All other text is Markdown, which
`blocks.parse` reads; the lines of a section are read together.
"""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel

from lessonplan.engine.blocks import join_turns, split_turns

Kind = Literal["brief", "detailed"]
Stage = Literal["opening", "development", "closing"]
STAGES: tuple[Stage, ...] = get_args(Stage)
STAGE_NAMES: dict[Stage, str] = {"opening": "도입", "development": "전개", "closing": "정리"}
LEVELS = {"high": "잘함", "middle": "보통", "low": "노력 요함"}


class Standard(BaseModel):
    """성취기준. Its text is kept with the plan, since editions reuse codes."""

    code: str = ""  # without brackets; blank if the teacher gave only the text
    text: str = ""
    course: str = ""
    edition: str = ""

    def __str__(self) -> str:
        return f"[{self.code}] {self.text}".strip() if self.code else self.text


class Turn(NamedTuple):
    """What the teacher says or does, and how the students respond. They are printed level."""

    teacher: str
    students: str


class Activity(BaseModel):
    """One row of the lesson's flow."""

    stage: Stage = "development"  # 단계
    step: str = ""  # 학습 과정: 동기 유발, 활동 1
    content: str = ""  # 교수·학습 활동; the teacher's part, where the students' is given apart
    students: str = ""  # 학생 활동
    minutes: int | None = None  # 시간
    notes: str = ""  # 자료 및 유의점

    @property
    def turns(self) -> list[Turn]:
        sides = split_turns(self.content), split_turns(self.students)
        return [Turn(*pair) for pair in zip_longest(*sides, fillvalue="")]

    def set_turns(self, turns: Sequence[Turn]) -> None:
        self.content = join_turns(turn.teacher for turn in turns)
        self.students = join_turns(turn.students for turn in turns)


class Criterion(BaseModel):
    """One row of 평가 계획."""

    category: str = ""  # 항목: 지식·이해, 과정·기능, 가치·태도
    content: str = ""  # 평가 내용
    method: str = ""  # 방법
    high: str = ""  # 잘함, 상
    middle: str = ""  # 보통, 중
    low: str = ""  # 노력 요함, 하
    levels: str = ""  # levels with other names, a line for each: "매우 잘함: …"

    @property
    def rubric(self) -> dict[str, str]:
        """What each level looks like, by its name. A line with no name continues the last."""
        found = {name: text for level, name in LEVELS.items() if (text := getattr(self, level))}
        name = "평가 기준"
        for line in filter(str.strip, self.levels.split("\n")):
            if named := re.fullmatch(r"([^:：|!]{1,20})[:：]\s*(.*)", line):
                name, line = named[1].strip(), named[2]
            found[name] = f"{found[name]}\n{line}" if found.get(name) else line
        return found


class Session(BaseModel):
    """One row of 차시별 지도 계획."""

    lesson_number: str = ""  # 차시
    topic: str = ""  # 학습 주제
    content: str = ""  # 주요 내용 및 활동
    standards: str = ""  # 성취기준: their codes
    pages: str = ""  # 교과서 쪽수


class FormBox(BaseModel):
    """A box that only the school's own form has, such as 수업 지원."""

    label: str = ""
    content: str = ""


class Signature(BaseModel):
    """One column of the 결재란. With only a title, it is left blank for a seal."""

    title: str  # 담임, 부장, 교감
    name: str = ""
    decision: str = ""  # 승인, 반려
    date: str = ""


class LessonPlan(BaseModel):
    kind: Kind = "brief"

    subject: str = ""  # 교과
    grade: str = ""  # 대상: 초등학교 4학년 2반
    date: str = ""  # 일시
    place: str = ""  # 장소
    teacher: str = ""  # 지도교사
    unit: str = ""  # 단원(제재)
    lesson_number: str = ""  # 차시: 3/11
    topic: str = ""  # 학습 주제
    pages: str = ""  # 교과서 쪽수
    teaching_model: str = ""  # 수업 모형
    period_minutes: int = 40  # 수업 시간
    school: str = ""  # 학교명, for the cover
    cover: str = ""  # 표지: the occasion, such as 학부모 공개 수업; blank for no cover
    approvers: str = ""  # 결재란: its titles, such as "담임, 부장, 교감"; blank for none

    standards: list[Standard] = []  # 성취기준
    objectives: list[str] = []  # 학습 목표
    competencies: list[str] = []  # 핵심역량
    intent: list[str] = []  # 수업 설계 의도
    materials: list[str] = []  # 준비물
    activities: list[Activity] = []  # in order, stage by stage
    evaluation: list[Criterion] = []  # 평가 계획
    form_boxes: list[FormBox] = []

    # The detailed plan puts these before the lesson,
    unit_overview: list[str] = []  # 단원의 개관
    unit_objectives: list[str] = []  # 단원 목표
    learning_sequence: list[str] = []  # 학습의 계통
    learners: list[str] = []  # 학급·학생 실태
    unit_schedule: list[Session] = []  # 차시별 지도 계획
    teaching_notes: list[str] = []  # 지도상의 유의점
    unit_evaluation: list[Criterion] = []  # 단원 평가 계획
    # and these after it.
    board_plan: list[str] = []  # 판서 계획
    formative_assessment: list[str] = []  # 형성평가
    worksheet: list[str] = []  # 활동지
    references: list[str] = []  # 참고 문헌

    @property
    def title(self) -> str:
        subject = self.subject.removesuffix("과") + "과 " if self.subject else ""
        return f"{subject}교수·학습 과정안"

    @property
    def minutes(self) -> int:
        return sum(activity.minutes or 0 for activity in self.activities)

    def in_stage(self, stage: Stage) -> list[Activity]:
        return [activity for activity in self.activities if activity.stage == stage]
