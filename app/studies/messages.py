"""Every word that the player shows besides the study's own, so that a study can reword them."""

import re

from pydantic import ValidationInfo, field_validator

from causelab.app.studies.declared import Declared

_PLACEHOLDER = re.compile(r"\{\w+\}")


class Messages(Declared):
    """Buttons and messages, as plain text. Each may use the placeholders that its default has."""

    loading: str = "One moment…"
    """Shown while the page waits for the server."""
    preview: str = "Preview: these answers are kept apart from the real data."
    """The label on every page of a preview."""
    progress: str = "Step {step} of {steps}"
    """The progress indicator."""
    contact: str = "Contact: {contact}"
    """The researcher's contact, at the foot of every page."""
    reference: str = "Your reference: {reference}"
    """The person's reference, at the foot of every page."""

    unsupported: str = (
        "This study needs a recent browser with JavaScript and site storage turned on."
    )
    """For a browser that cannot run the study."""
    too_narrow: str = "This window is too narrow. Widen it, zoom out or turn your device sideways."
    """For a window narrower than the study's `min_width`."""
    leave: str = "Leave the study"
    """The button for someone whose device cannot show the study."""
    consent: str = "Before you begin"
    """The heading over the consent text."""
    minutes: str = "About {minutes} min"
    """The study's length, on the consent page."""
    agree: str = "I agree to take part"
    """The button that gives consent."""
    decline: str = "I do not agree"
    """The button that refuses consent."""

    next: str = "Continue"
    """The button that ends a step."""
    start: str = "Start"
    """The button that starts a scene."""
    story_hint: str = "The story will appear here as it plays."
    """Stands in for a story's text until it starts."""
    replay: str = "The scene was out of view, so it will start again."
    """After a scene was interrupted by a hidden tab."""
    try_again: str = "That is not quite right. Read the instructions again. Tries left: {tries}."
    """After a failed try at a comprehension check."""
    now: str = "Now!"
    """The button that predicts an event."""
    now_hint: str = "Press the button or the space bar."
    """How to make a prediction."""
    predicted: str = "Prediction made."
    """Between a prediction and its event."""
    won: str = "You won {points}."
    """The points for the latest prediction."""
    points: str = "Points: {points}"
    """The points won so far."""
    predictions: str = "Predictions: {count} of {total}"
    """How many predictions have counted, and how many are wanted."""

    optional: str = "Optional"
    """Marks a question that may be left blank."""
    required: str = "Please answer this question."
    """For a blank answer."""
    clear: str = "Clear"
    """The button that takes back an optional choice or rating."""
    slider_hint: str = "Choose a point on the line"
    """Stands in for a slider's value until it is touched."""
    number_range: str = "Enter a number from {min} to {max}, in steps of {step}."
    """For a number that is out of range."""
    percent_hint: str = "Type a percentage or a fraction."
    """How to type a chance. An example here could anchor the answers."""
    percent_unclear: str = "We could not read that. Type one percentage, from 0 to 100."
    """For a typed chance that cannot be read."""
    percent_which: str = "Which do you mean?"
    """For a typed chance with two meanings, such as 0.25."""

    saving: str = "Saving your answers…"
    """After the last step, until the server holds every record."""
    trouble: str = (
        "We cannot reach the server, and will keep trying. Your answers are safe in this browser. "
        "Keep this page open. If this goes on, use the contact below."
    )
    """When requests keep failing."""
    problem: str = "Something went wrong"
    """The heading when the study cannot go on."""
    problem_text: str = "Try again. If that does not help, use the contact below."
    """When the study cannot go on."""
    unsaved: str = "Some answers could not be saved. Send your reference to the contact below."
    """When the server refuses a step twice."""
    reload: str = "Try again"
    """The button that reloads the page."""
    other_tab: str = "The study is open in another tab"
    """The heading in a tab that another has taken over from."""
    continue_here: str = "Continue here"
    """The button that takes the study back to this tab."""
    already_started: str = "You have started this study in another browser. Go on with it there."
    """For a recruiter's id that already has a place."""

    thanks: str = "Thank you"
    """The heading of every ending."""
    completed: str = "You have finished, and all your answers are saved."
    """The ending for someone who finished."""
    no_consent: str = "You chose not to take part."
    """The ending for someone who declined."""
    failed_check: str = "Your answers did not match the instructions, so the study ends here."
    """The ending after the last failed try at a check."""
    incompatible_device: str = "The study cannot run on this device."
    """The ending for a device that cannot show the study."""
    screened_out: str = "This study is not taking new participants just now."
    """The ending when there is no place."""
    code: str = "Your code"
    """The label of the code for the recruiter."""
    copy_code: str = "Copy"
    """The button that copies the code."""
    copied: str = "Copied"
    """That button, once it has."""
    go_back: str = "Return to the site that sent you"
    """The link to the recruiter."""
    credit: str = "Your credit will be granted automatically."
    """For recruiters whom the server tells."""
    next_person: str = "Clear this page and start for the next person"
    """The button for a shared computer, on a plain link."""
    debrief: str = "What this study is about"
    """The heading of the debrief."""
    comparison: str = "Your answers beside a model's"
    """The heading over the person's answers."""
    question: str = "Question"
    """The column of questions."""
    your_answer: str = "You"
    """The column of the person's answers."""
    model_answer: str = "Model"
    """The column of the model's answers."""

    withdraw: str = "Withdraw from the study"
    """The button at the foot of every page."""
    withdraw_warning: str = "This ends the study and erases all your answers. It cannot be undone."
    """What withdrawing does."""
    withdraw_confirm: str = "Withdraw and erase"
    """The button that confirms it."""
    withdraw_cancel: str = "Go back"
    """The button that cancels it."""
    withdrawn: str = "You have withdrawn, and your answers are erased."
    """The ending after withdrawal."""

    @field_validator("*")
    @classmethod
    def _can_be_shown(cls, text: str, info: ValidationInfo) -> str:
        if not text.strip():
            raise ValueError("it is blank; write it, or remove it to keep the default")
        known = _PLACEHOLDER.findall(cls.model_fields[str(info.field_name)].default)
        for placeholder in _PLACEHOLDER.findall(text):
            if placeholder not in known:
                allowed = " and ".join(known) or "no placeholder"
                raise ValueError(f"{placeholder} means nothing here; this message takes {allowed}")
        return text
