from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from handrail.accounts.models import User
from handrail.actions.sweep import sweep
from planner.models import Catalogue, Course, Review, Track


@pytest.fixture
def registrar(student):
    client = Client()
    client.force_login(User.objects.create_superuser("registrar"))
    return client


def propose(registrar, **fields):
    url = f"/admin/planner/course/{Course.objects.get(code='GEOM-201').pk}/change/"
    form = {
        "code": "GEOM-201",
        "title": "Geometry",
        "credits": 6,
        "terms": "Autumn, Summer",
        "repeats": 1,
    }
    return registrar.post(url, form | fields, follow=True)


def save(registrar, page):
    """Press Save on the page that shows what a change would do, if that is where we are."""
    if "review" not in page.context:
        return page
    details = page.context["review"].details
    url = details.get("action") or page.request["PATH_INFO"]
    return registrar.post(url, dict(details.get("form", [])), follow=True)


def edit_course(registrar, **fields):
    return save(registrar, propose(registrar, **fields)).text


def upload(registrar, text, **fields):
    form = {"upload": SimpleUploadedFile("c.csv", text.encode()), **fields}
    return registrar.post("/admin/planner/catalogue/import/", form, follow=True)


def test_every_list_and_form_opens(registrar):
    for model in (Catalogue, Course, Track):
        for page in ("", "add/", f"{model.objects.first().pk}/change/"):
            assert (
                registrar.get(f"/admin/planner/{model._meta.model_name}/{page}").status_code == 200
            )


def test_an_edit_reaches_the_next_call(registrar, student):
    edit_course(registrar, terms="Autumn, Spring", requires="lin 102")
    student.ok("add_course", course="GEOM-201", term=4)


def test_mistakes_are_named(registrar):
    revision = Catalogue.objects.get().revision
    assert "add brackets" in edit_course(registrar, requires="LIN-102 or DB-201 and OS-202")
    assert "already has that code" in edit_course(registrar, code="num-201")
    assert Catalogue.objects.get().revision == revision
    page = edit_course(registrar, requires="LIN-999", terms="Autum")
    assert "The catalogue has no LIN-999" in page
    assert "No plan has a term called Autum." in page


def test_a_tracks_courses_are_typed_one_a_line(registrar):
    form = {"catalogue": Catalogue.objects.get().pk, "code": "M", "name": "Maths", "kind": "minor"}
    group = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 0, "0-credits": 12, "0-count": 0}
    group["0-slots"] = "lin102\r\nSTAT-102 OR STAT-110\r\n"
    form |= {"maximums-TOTAL_FORMS": 0, "maximums-INITIAL_FORMS": 0}
    registrar.post("/admin/planner/track/add/", form | {f"groups-{k}": v for k, v in group.items()})
    assert Track.objects.get(code="M").groups.get().slots == [["LIN-102"], ["STAT-102", "STAT-110"]]


def test_a_catalogue_that_a_plan_follows_cannot_be_deleted(registrar):
    url = f"/admin/planner/catalogue/{Catalogue.objects.get().pk}/delete/"
    assert "plans that follow it: 1" in registrar.post(url, {"post": "yes"}).text
    assert Catalogue.objects.exists()


def test_an_edit_is_held_until_its_effect_on_plans_is_seen(registrar, student):
    student.ok("protect_track", track="GRAPHICS")
    student.ok("add_course", course="GEOM-201", term=3)
    page = propose(registrar, terms="Spring")
    [harm] = page.context["impact"].harms
    assert (harm.student, harm.closes) == ("student", [])
    assert "GEOM-201" in harm.breaks[0]
    assert "successfully" not in page.text
    assert Course.objects.get(code="GEOM-201").terms == ["Autumn", "Summer"]
    assert save(registrar, page).text.count("successfully") == 1
    assert Course.objects.get(code="GEOM-201").terms == ["Spring"]


def test_a_deletion_names_whose_protected_track_it_closes(registrar, student):
    student.ok("protect_track", track="GRAPHICS")
    url = f"/admin/planner/course/{Course.objects.get(code='GFX-301').pk}/delete/"
    page = registrar.post(url, {"post": "yes"}, follow=True)
    assert page.context["impact"].harms[0].closes == ["Graphics and Animation"]

    Catalogue.objects.get().save()
    again = save(registrar, page)
    assert Course.objects.filter(code="GFX-301").exists()
    save(registrar, again)
    assert not Course.objects.filter(code="GFX-301").exists()


def test_a_new_title_is_saved_at_once(registrar):
    page = propose(registrar, requires="LIN-102 and PROG-102", title="Shapes")
    assert page.text.count("successfully") == 1
    assert Course.objects.get(code="GEOM-201").title == "Shapes"


def test_an_import_is_previewed_and_then_updates(registrar):
    for credits in (6, 12):
        page = upload(registrar, f"code;title;credits;requires\nA1;One;{credits};B1 or C1 and D1")
        assert "add brackets" in page.text
        assert not Course.objects.filter(code="A1", credits=credits).exists()
        save(registrar, page)
        assert Course.objects.get(code="A1").credits == credits
    assert "c.csv, row 2" in upload(registrar, "code,credits\nA1,many").text


def test_the_preview_shows_ranges_years_cross_listings_and_tracks(registrar):
    header = "code,credits,terms,cross-listed,tracks"
    page = upload(registrar, f"{header}\nA1,1-6,Fall (odd years),B1,Optics\nB1,3,Fall,,")
    for words in ("1–6", "odd years", "A1 = B1", "Optics"):
        assert words in page.text


def test_a_new_edition_is_a_copy_that_no_plan_follows(registrar, student):
    old = Catalogue.objects.get()
    registrar.post(f"/admin/planner/catalogue/{old.pk}/edition/", {"edition": "2028"})
    new = Catalogue.objects.get(edition="2028")
    assert new.courses.count() == old.courses.count()
    page = upload(registrar, "code,credits\nDB-201,99", name=new.name, edition="2028")
    assert page.context["impact"].plans == 0


def test_the_health_report_comes_from_a_worker_even_if_its_message_is_lost(registrar, monkeypatch):
    Course.objects.filter(code="GEOM-201").update(terms=["Spring"])
    Catalogue.objects.get().save()
    url = f"/admin/planner/catalogue/{Catalogue.objects.get().pk}/health/"
    with monkeypatch.context() as patch:
        patch.setattr("handrail.jobs.background.wake", lambda queue: False)
        assert "Queued" in registrar.get(url, follow=True).text
    job = Review.objects.get().job
    job.seen_at -= timedelta(minutes=5)
    job.save()
    sweep()
    assert "Graphics and Animation cannot be finished" in registrar.get(url, follow=True).text


def test_a_student_cannot_reach_these_pages(student):
    client = Client()
    client.force_login(student.user)
    assert client.get("/admin/planner/catalogue/import/", follow=True).status_code == 403


def test_the_preview_names_the_encoding_and_reads_again_in_another(registrar):
    table = SimpleUploadedFile("c.csv", "code,title,credits\nA1,Dvořák,6\n".encode("cp1250"))
    form = {"upload": table, "name": "Czech", "encoding": "windows-1252"}
    page = registrar.post("/admin/planner/catalogue/import/", form, follow=True)
    assert "c.csv was read as windows-1252." in page.text
    assert "Dvoøák" in page.text

    def reread(encoding):
        form = {"reread": "1", "encoding": encoding}
        return registrar.post(page.request["PATH_INFO"], form, follow=True)

    assert "not valid utf-8" in reread("utf-8").text
    save(registrar, reread("windows-1250"))
    assert Course.objects.get(code="A1").title == "Dvořák"


def test_a_health_report_is_made_once_for_each_revision(registrar):
    url = f"/admin/planner/catalogue/{Catalogue.objects.get().pk}/health/"
    assert registrar.get(url).url == registrar.get(url).url


def test_deleting_several_courses_is_held_too_and_says_nothing_was_saved(registrar):
    form = {"action": "delete_selected", "post": "yes"}
    form["_selected_action"] = Course.objects.get(code="DB-201").pk
    page = registrar.post("/admin/planner/course/", form, follow=True)
    assert (page.context["impact"].broken, "Successfully" in page.text) == (1, False)
    assert "Successfully deleted" in save(registrar, page).text
    assert not Course.objects.filter(code="DB-201").exists()


def test_a_held_edit_shows_its_warnings_before_it_is_saved(registrar):
    page = propose(registrar, requires="LIN-999")
    assert "Nothing has been saved yet" in page.text
    assert page.text.count("The catalogue has no LIN-999") == 1
