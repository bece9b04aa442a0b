// Checks every feature that the pages use against the oldest browsers that they support, by MDN's data.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import * as css from "css-tree";
import { transformSync } from "esbuild";
import ts from "typescript";

/**
 * @import {Identifier, SimpleSupportStatement} from "@mdn/browser-compat-data"
 * @typedef {[name: string, feature: Identifier | undefined, prefixed?: boolean]} Use
 */

/** @type {import("@mdn/browser-compat-data").CompatData} */
const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
/** @type {Record<string, number>} */
const FLOOR = { safari: 15, safari_ios: 15, firefox: 102, chrome: 100 };
const PAGES = "../../src/web/pages/";

/** Where one of these is missing, it is ignored and nothing is lost. */
const HARMLESS = new Set([
	"cursor",
	"forced-color-adjust",
	"forced-colors",
	"hover",
	"autocapitalize",
	"autocorrect",
]);

/**
 * The browsers of the floor that lack a feature. One that MDN does not list is taken to be old.
 * @param {Identifier | undefined} feature
 */
function lacking(feature, prefixed = false) {
	return Object.keys(FLOOR).filter((browser) => {
		/** @param {SimpleSupportStatement} it */
		const works = (it) =>
			Number.parseFloat(String(it.version_added).replace("≤", "")) <= FLOOR[browser] &&
			!(it.flags || it.alternative_name || (it.prefix && !prefixed)) &&
			!(Number.parseFloat(String(it.version_removed)) <= FLOOR[browser]);
		return feature?.__compat && ![Object(feature.__compat.support)[browser]].flat().some(works);
	});
}

/**
 * Each global and member that a script names. The type checker knows whose member it is.
 * @param {string} path @returns {Generator<Use>}
 */
function* scriptFeatures(path) {
	const program = ts.createProgram([path], { allowJs: true, target: ts.ScriptTarget.ESNext, types: [] });
	const checker = program.getTypeChecker();
	/** @type {ts.Node[]} */
	const nodes = [...(program.getSourceFile(path)?.statements ?? [])];
	for (const node of nodes) {
		ts.forEachChild(node, (child) => void nodes.push(child));
		if (!ts.isIdentifier(node)) continue;
		const declaration = checker.getSymbolAtLocation(node)?.declarations?.[0];
		if (!declaration || !program.isSourceFileDefaultLibrary(declaration.getSourceFile())) continue;
		const { text } = node;
		const entry = (owner = "") => data.api[owner] ?? data.javascript.builtins[owner];
		if (!ts.isPropertyAccessExpression(node.parent) || node.parent.name !== node) {
			yield [text, entry(text) ?? data.api.Window[text]];
			continue;
		}
		// MDN files a member under its class, which may be the value's own or one that it inherits.
		const object = node.parent.expression;
		const types = [checker.getApparentType(checker.getNonNullableType(checker.getTypeAtLocation(object)))];
		for (const type of types) {
			const generic = /** @type {ts.TypeReference} */ (type).target ?? type;
			types.push(...(type.isUnionOrIntersection() ? type.types : (generic.getBaseTypes() ?? [])));
		}
		const owners = [
			...types.map((type) => type.symbol?.name),
			checker.getTypeAtLocation(declaration.parent).symbol?.name,
		];
		const members = owners.map((owner) => entry(owner?.replace(/^Readonly|Constructor$/, ""))?.[text]);
		yield [text, entry(object.getText())?.[`${text}_static`] ?? members.find(Boolean)];
	}
}

/** What follows `@supports`, or an older value of the same property, is optional. @param {string} text */
function styleFeatures(text) {
	const { properties, selectors, types, "at-rules": rules } = data.css;
	/** @type {Use[]} */
	const found = [];
	let property = "";
	css.walk(css.parse(text, { parseCustomProperty: true }), function (node, item) {
		const { type } = node;
		const name = "name" in node ? String(node.name) : "";
		const before = Object(item?.prev?.data).property;
		if (type === "Atrule" && name === "supports") return css.walk.skip;
		if (type === "Atrule") found.push([`@${name}`, rules[name]]);
		if (type === "Feature") found.push([name, rules.media[name]]);
		if (type === "FeatureRange") found.push(["a range", rules.media.range_syntax]);
		if (type.startsWith("Pseudo")) found.push([`:${name}`, selectors[name]]);
		if (type === "NestingSelector" || (type === "Raw" && this.rule)) found.push(["&", selectors.nesting]);
		if (node.type === "Declaration") {
			property = node.property;
			if (before === property) return css.walk.skip;
			found.push([property, properties[property], before === `-webkit-${property}`]);
		}
		if (type === "Identifier" && this.declaration && !HARMLESS.has(property)) {
			found.push([`${property}: ${name}`, properties[property]?.[name], true]);
		}
		if (type === "Function")
			found.push([`${name}()`, types[name] ?? types.color[name] ?? types.gradient[name]]);
		if (node.type === "Dimension") {
			const { unit } = node;
			const viewport = ["dynamic", "large", "small"].find((it) => unit.startsWith(`${it[0]}v`));
			const group = unit.startsWith("cq") ? "container_query_length_units" : unit;
			found.push([unit, types.length[viewport ? `viewport_percentage_units_${viewport}` : group]]);
		}
	});
	return found;
}

/** @param {string} text @returns {Generator<Use>} */
function* markupFeatures(text) {
	const { elements, global_attributes: globals } = data.html;
	for (const [, tag, attributes] of text.matchAll(/<(\w+)([^>]*)>/g)) {
		yield [`<${tag}>`, elements[tag]];
		for (const [, name] of attributes.matchAll(/([\w-]+)(?:="[^"]*")?/g)) {
			// Firefox had no translator before it had this attribute.
			if (name !== "translate") yield [name, elements[tag]?.[name] ?? globals[name]];
		}
	}
}

/** Syntax is too new if esbuild would have to rewrite it. @param {string} text */
function hasNewSyntax(text) {
	const target = Object.entries(FLOOR).map(([name, version]) => name.replace("safari_", "") + version);
	return transformSync(text, { target }).code !== transformSync(text).code;
}

/** The browsers that lack each thing. @param {string} path */
function faults(path) {
	const text = readFileSync(path, "utf8");
	const kind = path.split(".").pop() ?? "";
	/** @type {Record<string, (text: string) => Iterable<Use>>} */
	const readers = { js: () => scriptFeatures(path), css: styleFeatures, html: markupFeatures };
	const found = new Map(kind === "js" && hasNewSyntax(text) ? [["syntax", Object.keys(FLOOR)]] : []);
	for (const [name, feature, prefixed] of readers[kind]?.(text) ?? []) {
		const browsers = lacking(feature, prefixed);
		if (browsers.length && !HARMLESS.has(name)) found.set(name, browsers);
	}
	return found;
}

// The check must find each thing that these files were written to contain, and nothing else.
for (const file of readdirSync("too-new")) {
	const expected = /Expected: (.*)\./.exec(readFileSync(`too-new/${file}`, "utf8"))?.[1].split(", ");
	assert.deepEqual([...faults(`too-new/${file}`).keys()].sort(), expected?.sort());
}
for (const file of readdirSync(PAGES)) {
	for (const [name, browsers] of faults(PAGES + file)) {
		console.error(`${file}: ${name} is too new for ${browsers.map((it) => `${it} ${FLOOR[it]}`).join(", ")}`);
		process.exitCode = 1;
	}
}
