from django.urls import path

from research.web.notifications import inbox, settings, watching

_WEBHOOK = "notifications/webhooks/<uuid:webhook_id>/"
_WATCH = "reports/<uuid:query_id>/watch/"

urlpatterns = [
    path("notifications/", inbox.page, name="notifications"),
    path("notifications/unread/", inbox.unread, name="unread_notifications"),
    path("notifications/read/", inbox.read, name="read_notifications"),
    path("notifications/settings/", settings.page, name="notification_settings"),
    path("notifications/mail/", settings.choose, name="choose_mail"),
    path(f"{_WEBHOOK}deliveries/", settings.deliveries, name="webhook_deliveries"),
    path(f"{_WEBHOOK}ping/", settings.ping, name="ping_webhook"),
    path(f"{_WEBHOOK}delete/", settings.delete, name="delete_webhook"),
    path(_WATCH, watching.dialog, name="watch_dialog"),
    path(f"{_WATCH}set/", watching.save, name="set_watch"),
    path(f"{_WATCH}end/", watching.end, name="end_watch"),
    path(f"{_WATCH}mute/", watching.mute, name="mute_watch"),
]
