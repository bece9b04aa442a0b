// The tests run this before the page's own scripts, to put its timers in their hands.
// The page pauses after each change. Here a pause ends at once, unless `clock.holdsPauses` is set.
(() => {
	const PAUSES = [500, 1500];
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

	// The date moves for all tabs, and stays moved through a reload.
	const realDate = Date.now;
	Date.now = () => realDate() + Number(localStorage.minutesPassed ?? 0) * 60000;

	window.setTimeout = (action, ms = 0) => {
		const pause = window.clock.holdsPauses ? 1e6 : 1;
		const id = startTimer(() => fire(id), PAUSES.includes(ms) ? pause : ms);
		timers.set(id, { action, ms, due: now() + ms });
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
		/** Moves the date, and runs no timer, as when a laptop sleeps. */
		sleep(minutes) {
			localStorage.minutesPassed = Number(localStorage.minutesPassed ?? 0) + minutes;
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
