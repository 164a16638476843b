from django.urls import path

from research.web.asking.home import estimates, home, reports
from research.web.asking.installation import list_models, model_settings, try_connection

urlpatterns = [
    path("", home, name="home"),
    path("estimates/", estimates, name="estimates"),
    path("earlier/", reports, name="earlier_reports"),
    path("settings/", model_settings, name="model_settings"),
    path("settings/models/", list_models, name="list_models"),
    path("settings/try/", try_connection, name="try_connection"),
]
