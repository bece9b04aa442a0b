// Expected: syntax, timeout, at, findLast, hasOwn, structuredClone, showModal, inert, checkVisibility.
AbortSignal.timeout(1);
[1].at(-1);
[1].findLast(Boolean);
Object.hasOwn({ at: 1 }, "at");
structuredClone({ timeout: 1 }.timeout);
document.createElement("dialog").showModal();
document.body.inert = document.querySelector("p")?.checkVisibility();
document.body.replaceChildren("a".replace(/(?<=a)b/, ""));
