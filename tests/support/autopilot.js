// Does steps from inside the page, which costs far less than a round trip for each click.

// biome-ignore lint/correctness/noUnusedVariables: player.py calls it
async function autopilot({ steps, typed }) {
  const find = (selector) => document.querySelector(selector);

  function until(found) {
    return new Promise((resolve, reject) => {
      const look = () => found() && settle(resolve, found());
      const observer = new MutationObserver(look);
      const timer = setTimeout(() => settle(reject, new Error(`Never true: ${found}`)), 120_000);
      function settle(how, value) {
        observer.disconnect();
        clearTimeout(timer);
        how(value);
      }
      observer.observe(document.body, { childList: true, subtree: true });
      look();
    });
  }

  for (const [position, step] of steps.entries()) {
    if (step.timeline?.duration) (await until(() => find(".curtain button"))).click();
    const form = await until(() => find("main form"));
    for (const [number, field] of form.querySelectorAll(":scope > fieldset").entries()) {
      const inputs = field.querySelectorAll("input, textarea");
      if (inputs[0].type === "radio") inputs[step.key?.[number] ?? 0].click();
      else {
        inputs[0].value = typed[position][number];
        inputs[0].dispatchEvent(new Event("input", { bubbles: true }));
      }
    }
    form.requestSubmit();
    await until(() => !form.isConnected);
  }
}
