// Says why a page has not started. It is a plain script in old syntax, so that it runs even where the
// other scripts cannot. If it is itself lost, the page's own notice still says to reload.

{
	const LOST = "A part of this page did not arrive. Please reload it.";
	const TOO_OLD = "This page needs a browser no older than Safari 15, Firefox 102 or Chrome 100.";
	const root = document.documentElement;
	const thisScript = /** @type {HTMLScriptElement} */ (document.currentScript);
	const ownFolder = new URL(".", thisScript.src).pathname;

	/**
	 * An extension or a school's filter may add files of its own, and the page works without them.
	 * @param {string | undefined} address
	 */
	const isOwn = (address) => String(address).includes(ownFolder);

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
		({ target, error, filename }) => {
			if (target instanceof HTMLScriptElement && isOwn(target.src)) report(LOST);
			if (target instanceof HTMLLinkElement && target.rel === "stylesheet" && isOwn(target.href))
				report(LOST);
			if (error instanceof SyntaxError && isOwn(filename)) report(TOO_OLD);
		},
		true,
	);
	addEventListener("DOMContentLoaded", showTrouble);
	if (!CSS.supports("aspect-ratio", "1")) report(TOO_OLD);
}
