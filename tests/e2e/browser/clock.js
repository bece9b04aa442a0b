// The tests run this before the page's own scripts, to put its timers in their hands.
// The page pauses after each change. Here a pause ends at once, unless `clock.holdsPauses` is set.
(() => {
	const PAUSES = [500, 1000, 1500];
	const [startTimer, stopTimer] = [setTimeout, clearTimeout];
	const timers = new Map();
	let skipped = 0;
	const now = () => performance.now() + skipped;
	const earliest = () => [...timers].sort(([, a], [, b]) => a.due - b.due)[0];

	function fire(id) {
		const { action } = timers.get(id);
		window.clearTimeout(id);
		action();
	}

	window.setTimeout = (action, ms = 0) => {
		const pause = window.clock.holdsPauses ? 1e6 : 1;
		const id = startTimer(() => fire(id), PAUSES.includes(ms) ? pause : ms);
		timers.set(id, { action, ms, left: ms, due: now() + ms });
		return id;
	};
	window.clearTimeout = (id) => {
		stopTimer(id);
		timers.delete(id);
	};
	window.clock = {
		holdsPauses: false,
		/** For how long each timer that is running was set. */
		running: () => [...timers.values()].map(({ ms }) => ms),
		endPauses() {
			this.holdsPauses = false;
			for (const [id, { ms }] of [...timers]) if (PAUSES.includes(ms)) fire(id);
		},
		/** Lets this much time pass for the pauses that are being held. */
		advancePauses(passed) {
			for (const [id, timer] of [...timers]) {
				timer.left -= passed;
				if (PAUSES.includes(timer.ms) && timer.left <= 0) fire(id);
			}
		},
		/** Jumps to the next timer, and gives the time for which that was set. */
		skip() {
			const [id, { ms, due }] = earliest();
			skipped += Math.max(due - now(), 0);
			fire(id);
			return ms;
		},
	};
})();
