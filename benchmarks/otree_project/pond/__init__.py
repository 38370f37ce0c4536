"""The workload as an oTree app: consent, a demonstration, six rated trials and an end page."""

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models


class C(BaseConstants):
    NAME_IN_URL = "pond"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 7


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    rating = models.IntegerField(min=0, max=100, blank=True)
    timings = models.LongStringField()


class Consent(Page):
    template_name = "pond/Page.html"

    @staticmethod
    def is_displayed(player):
        return player.round_number == 1


class Trial(Page):
    template_name = "pond/Page.html"
    form_model = "player"
    form_fields = ["rating", "timings"]


class End(Page):
    template_name = "pond/Page.html"

    @staticmethod
    def is_displayed(player):
        return player.round_number == C.NUM_ROUNDS


page_sequence = [Consent, Trial, End]
