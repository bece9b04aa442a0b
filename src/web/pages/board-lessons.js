// The list from which the teacher picks a lesson, and how a lesson is named.

import { fill, make } from "./dom.js";

/** @import {Contents} from "./standing" */

/** Like 2026-12-08 09:05 where the teacher is, as in the files. @param {number} began */
export function lessonName(began) {
	const time = new Date(began);
	const [month, day, hour, minute] = [
		time.getMonth() + 1,
		time.getDate(),
		time.getHours(),
		time.getMinutes(),
	].map((it) => `${it}`.padStart(2, "0"));
	return `${time.getFullYear()}-${month}-${day} ${hour}:${minute}`;
}

/** @param {number} began @param {number} students */
export const lessonSummary = (began, students) =>
	`${lessonName(began)}, ${students} ${students === 1 ? "student" : "students"}`;

/** @param {number} count */
export const countOfEntries = (count) => `${count} ${count === 1 ? "entry" : "entries"}`;

/** @param {Contents} contents @param {string} chosen */
export function offerLessons({ lessons, left_out }, chosen) {
	const each = lessons.map(({ began, students }) => [`${began}`, lessonSummary(began, students)]);
	const options = [
		["", "the latest lesson"],
		...each.reverse(),
		["all", "all lessons"],
		["left-out", left_out ? `left out (${left_out})` : "left out"],
	];
	fill("lesson", [options, chosen], () =>
		options.map(([value, text]) =>
			make("option", value === chosen ? { value, selected: "" } : { value }, text),
		),
	);
}
