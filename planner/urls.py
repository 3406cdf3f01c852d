from django.urls import path

from planner.views import compare, document, downloads, sharing

urlpatterns = [
    path("shared/", sharing.open_link, name="planner_shared"),
    path("compare/", compare.compare_plans, name="planner_compare"),
    path("<int:id>/copy", sharing.copy_plan, name="planner_copy"),
    path("<int:id>/plan.csv", downloads.as_csv, name="planner_csv"),
    path("<int:id>/plan.xlsx", downloads.as_xlsx, name="planner_xlsx"),
    path("<int:id>/", document.plan_page),
]
