from django.urls import path

from mastery.views.lti import choosing, entering, launch

urlpatterns = [
    path("lti/login", launch.login, name="lti_login"),
    path("lti/launch", launch.launch, name="lti_launch"),
    path("lti/jwks", launch.jwks, name="lti_jwks"),
    path("lti/open", launch.open_page, name="lti_open"),
    path("lti/enter", entering.enter, name="lti_enter"),
    path("lti/choose", choosing.choose, name="lti_choose"),
]
