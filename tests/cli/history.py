"""A benchmark's history with chosen samples: a baseline, then experiment after experiment."""
import uuid

from staged import Stage, scaled

MS = 1000  # scaled(MS) is about a millisecond


def ms(milliseconds):
    """Ten times around this median, the same in shape for every median."""
    return scaled(milliseconds * MS * 1000 / 1000.5)


def cases_of(times):
    if isinstance(times, dict):
        return {name: cases_of(value) for name, value in times.items()}
    return times if isinstance(times, list) else ms(times)


class History(Stage):
    """r1 is the baseline of "words", at the tree "old". Times are milliseconds, or lists of ns."""

    def __init__(self, project, baseline=300):
        super().__init__(project, before=cases_of(baseline))
        project.sql("DELETE FROM experiments")
        project.sql("DELETE FROM sqlite_sequence WHERE name = 'experiments'")
        self.tree, self.latest = "old", 1

    def alone(self, times, **columns):
        return self.run(cases_of(times), **columns)

    def against(self, old, before, after, repeats=None, **columns):
        """A controlled run whose control is the tree `old`."""
        control = self.alone(before, tree=old, role="control", repeats_id=repeats)
        return self.alone(after, control_id=control, alpha=0.05, **columns)

    def step(self, before, after, decision="keep", text="An idea", expect=None, **columns):
        """An experiment on the code last kept. With no `before`, it has no control."""
        when = "2024-05-01T10:00:00.000Z"
        ((number,),) = self.project.sql(
            "INSERT INTO experiments (uid, benchmark, text, expect, before_id, opened_at,"
            " closed_at, decision) VALUES (?, 'words', ?, ?, ?, ?, ?, ?) RETURNING id",
            *(uuid.uuid4().hex, text, expect, self.latest, when, decision and when, decision),
        )
        columns = {"tree": f"e{number}.", "experiment_id": number, **columns}
        if before is None:
            run = self.alone(after, **columns)
        else:
            run = self.against(self.tree, before, after, self.latest, **columns)
        if decision == "keep":
            self.tree, self.latest = columns["tree"], run
        return run
