import unicodedata

import pytest

from handrail.actions import Person
from handrail.assistant.names import Ambiguous, Names, with_names

NAMES = """Tom Reilly; May Tanaka; Will Baker; José Núñez; Anne-Marie O'Brien; Sam Lee; Sam Park;
    Ali Khan; Ali Khan; 김민수; 박지원; 이서준; 최서준; 田中太郎; Okafor, Ngozi"""
PEOPLE = [Person(f"S{n}", name.strip()) for n, name in enumerate(NAMES.split(";"), 1)]
PEOPLE.append(Person("S16", "", ("k.diaz", "kd@example.org")))
names = Names(PEOPLE)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("Give Tom Reilly Friday off", "Give S1 Friday off"),
        ("give tom friday off, and REILLY too", "give S1 friday off, and S1 too"),
        ("Swap Tom's shift with Tanaka’s.", "Swap S1's shift with S2’s."),
        ("Tom, Jose and nunez", "S1, S4 and S4"),
        (unicodedata.normalize("NFD", "José 김민수"), "S4 S10"),
        ("Anne-Marie, o'brien, Anne Marie O’Brien", "S5, S5, S5"),
        ("OBrien, annemarie, AnneMarie OBrien", "S5, S5, S5"),
        ("민수형이 지원언니랑 바꿔요", "S10형이 S11언니랑 바꿔요"),
        ("Okafor, Ngozi or Ngozi Okafor", "S15 or S15"),
        ("Sam Lee, Sam P and Park's", "S6, S7 and S7's"),
        ("Ali Khan (S9) and ali (s8)", "S9 and S8"),
        ("Write to k.diaz at KD@example.org.", "Write to S16 at S16."),
        ("May is sick. Can Will cover for May?", "S2 is sick. Can S3 cover for S2?"),
        ("give may friday off", "give S2 friday off"),
        ("Give May 3 shifts", "Give S2 3 shifts"),
        ("Will Tom work on 5 May, or on May 6?", "Will S1 work on 5 May, or on May 6?"),
        ("Tom가 민수랑 바꿔요", "S1가 S10랑 바꿔요"),
        ("김민수씨는, 김 민수에게, 민수한테는", "S10씨는, S10에게, S10한테는"),
        ("내일은이서준이 쉬고 지원 씨가 일해요", "내일은S12이 쉬고 S11 씨가 일해요"),
        ("田中太郎さんは休み", "S14さんは休み"),
    ],
)
def test_a_name_becomes_its_handle(typed, sent):
    assert names.in_prompt(typed) == sent


@pytest.mark.parametrize(
    "typed",
    [
        "May I see tomorrow? It will be in May, and we may need a baker.",
        "Will you add the same custom shift for S1?",
        "지원이 필요하고, 박민수는 민수기를 읽어요",
    ],
)
def test_a_word_that_only_looks_like_a_name_stays(typed):
    assert names.in_prompt(typed) == typed


@pytest.mark.parametrize(
    ("typed", "written", "handles"),
    [
        ("Give sam Friday off", "sam", ["S6", "S7"]),
        ("Ali Khan is sick", "Ali Khan", ["S8", "S9"]),
        ("서준이가 아파요", "서준", ["S12", "S13"]),
        ("Give Tom Smith Friday off", "Tom Smith", ["S1"]),
        ("Add Jane Reilly", "Jane Reilly", ["S1"]),
    ],
)
def test_it_does_not_guess_who_is_meant(typed, written, handles):
    with pytest.raises(Ambiguous) as raised:
        names.in_prompt(typed)
    assert (raised.value.written, [each.handle for each in raised.value.people]) == (
        written,
        handles,
    )


def test_a_handle_is_not_taken_for_the_name_or_username_of_another():
    both = Names([Person("learner-1", "Learner 2", ("learner-2",)), Person("learner-2", "Bo Li")])
    assert both.in_reply("learner-2 passed") == "learner-2 passed"


def test_a_name_as_the_page_writes_it_is_one_person():
    both = Names([Person("S1", "Bo Li", ("b.li",)), Person("S2", "Bo Li", ("li2",))])
    assert both.in_prompt("Ask Bo Li (li2) or Bo Li (S1).") == "Ask S2 or S1."


def test_a_reply_loses_only_whole_names():
    reply = "Tom Reilly wrote of Ali Khan, 김민수 and k.diaz on 5 May. Baker: 2."
    assert names.in_reply(reply) == "S1 wrote of S8 or S9, S10 and S16 on 5 May. Baker: 2."


def test_a_korean_particle_agrees_with_the_name_that_is_shown():
    def display(text):
        return text.replace("S1", "서준").replace("S2", "민수").replace("S3", "하늘")

    shown = with_names("S1가 S2을 S1와 S3으로 S1에게 S9가", display)
    assert shown == "서준이 민수를 서준과 하늘로 서준에게 S9가"
