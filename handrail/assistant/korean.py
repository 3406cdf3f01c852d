"""Korean names: finding them with their particles attached, and choosing a particle to follow."""

import re

_TITLES = "선생님|학생|매니저|간호사|선생|쌤|샘|씨|님|군|양"
_FAMILIAR = (
    "이?(?:형|누나|언니|오빠|선배|후배|이모|삼촌|점장|사장|실장|팀장|과장|대리|주임|셰프)님?"
)
_PARTICLES = (
    "에게서|한테서|으로|에게|한테|께서|이랑|하고|부터|까지|보다|처럼|말고|대신|밖에|이나|인데|"
    "입니다|이에요|예요|이야|랑|께|은|는|이|가|을|를|와|과|의|도|만|로|에|아|야|나|네|요"
)
_WORD_END = rf"(?:{_PARTICLES}){{0,3}}(?![가-힣])"
ENDING = re.compile(rf"(?:{_TITLES}|{_FAMILIAR})?{_WORD_END}")
"""What may follow a name within its word: 민수가, 민준이한테는, 지현쌤은."""
PERSONAL_ENDING = re.compile(
    rf" ?(?:{_TITLES}|{_FAMILIAR}{_WORD_END})|이?(?:에게|한테|께|랑)|이[가는를도의]"
)
"""What follows only a person."""
EVERYDAY_NAMES = frozenset(
    """
    가을 가정 경우 경기 기준 나라 다음 단원 도형 미리 미만 미정 바다 보람 선정 선호 설명 성적 소리
    수정 수업 시간 연수 영어 오전 오후 우리 우선 원인 유지 이상 이유 이전 인원 인정 일정 재미 정리
    정상 정수 정시 정원 정의 주간 주말 주의 준수 지금 지원 지정 진도 진행 하나 하늘 한글 현재 희망
    """.split()  # noqa: SIM905
)
"""Given names that are also words which people use here. 지원이 is left as a word."""

# After a consonant, and after a vowel.
_PAIRS = [("이랑", "랑"), ("으로", "로"), ("은", "는"), ("이", "가"), ("을", "를"), ("과", "와")]
VARYING = "|".join(form for pair in _PAIRS for form in pair)
_RIEUL = 8


def is_hangul(text: str) -> bool:
    return bool(re.fullmatch("[가-힣]+", text))


def given_name(name: str) -> str:
    """민수 of 김민수 or 남궁민수. One syllable alone is too common to be taken for a name."""
    return name[-2:] if len(name) in (3, 4) else ""


def particle_after(word: str, particle: str) -> str:
    """The form of a particle that suits the word's last syllable."""
    if not is_hangul(word[-1:]):
        return particle
    final = (ord(word[-1]) - ord("가")) % 28
    closed, open_ = next(pair for pair in _PAIRS if particle in pair)
    return closed if final and not (final == _RIEUL and closed == "으로") else open_
