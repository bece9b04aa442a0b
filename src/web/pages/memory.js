// The tab's storage. A browser may forbid it, and then only a reload loses anything.

export const memory = {
	/** @param {string} key */
	get(key) {
		try {
			return sessionStorage.getItem(location.pathname + key) ?? "";
		} catch {
			return "";
		}
	},
	/** @param {string} key @param {string} value */
	set(key, value) {
		try {
			sessionStorage.setItem(location.pathname + key, value);
		} catch {}
	},
};
