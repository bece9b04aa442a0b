// Says why a page has not started. It is a plain script in old syntax, so that it runs even where the
// other scripts cannot. If it is itself lost, the page's own notice still says to reload.

{
	const LOST = "A part of this page did not arrive. Please reload it.";
	const TOO_OLD = "This page needs a browser no older than Safari 15, Firefox 102 or Chrome 100.";
	const root = document.documentElement;

	const showTrouble = () => {
		const notice = document.getElementById("unstarted");
		if (notice && root.dataset.trouble) notice.textContent = root.dataset.trouble;
	};
	/** @param {string} trouble */
	const report = (trouble) => {
		root.dataset.trouble = trouble;
		showTrouble();
	};

	// A file's failure does not bubble, so this listens on the way down.
	addEventListener(
		"error",
		({ target, error }) => {
			if (target instanceof Element && target.matches("script, [rel=stylesheet]")) report(LOST);
			else if (error instanceof SyntaxError) report(TOO_OLD);
		},
		true,
	);
	addEventListener("DOMContentLoaded", showTrouble);
	if (!CSS.supports("aspect-ratio", "1")) report(TOO_OLD);
}
