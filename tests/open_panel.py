"""Middleware that opens the panel's sections, so that a search of a page for leaks sees them."""


def middleware(get_response):
    def respond(request):
        request.META.setdefault("HTTP_HANDRAIL_ON_SHOW", "panel-tools panel-calls")
        return get_response(request)

    return respond
