"""Plans of the pond studies, and their timelines in the study files' own names."""

from functools import cache

from causelab.app.analysis.scoring import predict
from causelab.app.studies.design import Design
from causelab.app.studies.load import load_study
from causelab.app.studies.plan import build_plan


@cache
def design_of(study):
    return Design(load_study(f"pond-{study}"))


def plans(study, seeds):
    """This many plans of every group, taking the variants in turn."""
    design = design_of(study)
    for number, group in enumerate(design.groups):
        for seed in range(seeds):
            variant = seed % len(design.variants)
            yield build_plan(design, group, variant, number * seeds + seed)


def trials(plan, prefix=""):
    return [step for step in plan if step.timeline and step.id.startswith(prefix)]


def explosions(step):
    """For each explosion, how long each object in the water had been there."""
    found, wet = [], {}
    for event in step.timeline.events:
        name = step.facts["roles"].get(event.object)
        if event.kind == "enter":
            wet[name] = event.time
        elif event.kind == "leave":
            del wet[name]
        else:
            found.append({who: round(event.time - time, 3) for who, time in wet.items()})
            wet = {}
    return found


def times(step, kind, who=None):
    roles = step.facts["roles"]
    return [e.time for e in step.timeline.events if (e.kind, roles.get(e.object)) == (kind, who)]


def predictions(plan, step, model="chain", records=None):
    made = predict([model], plan, plan.index(step), records or {})
    return {each.question: each.prediction for each in made}
