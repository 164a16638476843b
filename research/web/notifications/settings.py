"""The page on which someone chooses what is mailed to them, and keeps their webhooks."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from research.automation import webhooks
from research.models import Delivery, Webhook
from research.models.notifications import Event
from research.notifications.inbox import choose_mail, mail_choice_of
from research.refusal import Refused
from research.web.accounts.guards import account_view
from research.web.guards import person
from research.web.notifications.forms import MailForm, WebhookForm

_DELIVERIES_SHOWN = 5


@account_view("GET", "POST")
def page(request: HttpRequest) -> HttpResponse:
    user, form = person(request), WebhookForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            webhooks.add_webhook(user, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("The webhook is added. Give its signing secret to the receiver."))
            return redirect("notification_settings")
    declined = mail_choice_of(user).declined
    context = {
        "form": form,
        "mail_form": MailForm(initial={"mailed": [event for event in Event.values if event not in declined]}),
        "last_mail": Delivery.objects.filter(notification__user=user, webhook=None, tries__gt=0).first(),
        "webhooks": [(webhook, _latest(webhook)) for webhook in user.webhooks.all()],
    }
    return render(request, "notifications/settings.html", context)


@account_view("POST")
def choose(request: HttpRequest) -> HttpResponse:
    choose_mail(person(request), request.POST.getlist("mailed"))
    messages.success(request, _("Saved."))
    return redirect("notification_settings")


@account_view("GET")
def deliveries(request: HttpRequest, webhook_id: UUID) -> HttpResponse:
    webhook = _own(request, webhook_id)
    return render(request, "notifications/deliveries.html", {"webhook": webhook, "deliveries": _latest(webhook)})


@account_view("POST")
def ping(request: HttpRequest, webhook_id: UUID) -> HttpResponse:
    webhooks.ping(_own(request, webhook_id))
    return redirect("notification_settings")


@account_view("POST")
def delete(request: HttpRequest, webhook_id: UUID) -> HttpResponse:
    webhooks.delete_webhook(_own(request, webhook_id))
    return redirect("notification_settings")


def _own(request: HttpRequest, webhook_id: UUID) -> Webhook:
    return get_object_or_404(person(request).webhooks, pk=webhook_id)


def _latest(webhook: Webhook) -> list[Delivery]:
    return list(webhook.deliveries.select_related("notification")[:_DELIVERIES_SHOWN])
