"""The check with no key: an entailment model rules, and the small model gets only the cases that it leaves."""

from dataclasses import replace

from research.checking.checkers import ENTAILMENT
from research.checking.entailment import rule
from research.method.steps import plain_check

STEP = replace(plain_check.STEP, name=ENTAILMENT.id, rule=rule)
