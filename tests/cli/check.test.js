import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { filesIn } from "../../docs/.vitepress/scenario-files.js";
import { sandbox } from "./sandbox.js";
import { SAVED, saveAll } from "./saved.js";

const LESSON = filesIn("docs/examples/own-lesson");
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const edited = (file, from, to, files = LESSON) => {
  expect(files[file]).toContain(from);
  return { ...files, [file]: files[file].replace(from, to) };
};
const SOLVED = edited("scenario.hcl", "parallelism = 1", "parallelism = 4");

test("the documentation shows the lesson and what checking it prints", async () => {
  const page = readFileSync("docs/writing-lessons.md", "utf8").replaceAll("\r\n", "\n");
  expect(page).toContain(LESSON["lesson.md"].replaceAll("\r\n", "\n"));
  expect(page).toContain(`own-lesson\n${await sandbox(LESSON).text("check")}\`\`\``);
});

// Tabs in place of the space that starts a diff's line make another diff.
test.each(Object.entries(SAVED).filter(([name]) => name !== "tabs"))("with %s, it gives the same", async (_, save) => {
  expect(await sandbox(saveAll(LESSON, save)).json("check")).toEqual(await sandbox(LESSON).json("check"));
});

test("each mistake is shown with its line", async () => {
  const files = edited("lesson.md", "=add ==", "=ad ==", edited("lesson.md", "[3m]", "[2m]"));
  const { status, stdout, stderr } = await sandbox(files).run("check");
  expect([status, stdout]).toEqual([1, expect.stringContaining("has 2 errors")]);
  expect(stderr).toMatch(
    /not true.*lesson\.md:8:7.*\(=duration\).*"2m", but duration is 3m.*Unknown measure.*lesson\.md:16:1.*"add"/s,
  );
});

test("a secret that a figure measures is not printed", async () => {
  const files = {
    "main.tf": 'resource "acme_database" "a" {\n  password = "correct-horse-9"\n}\n',
    "lesson.md": "[guess](=value/acme_database.a/password)",
  };
  const { stderr } = await sandbox(files).run("check");
  expect(stderr).toContain("password is (hidden)");
});

test("a scenario without a lesson, and a lesson without a goal, are refused", async () => {
  const box = sandbox({ "plain/main.tf": LESSON["main.tf"], ...under("talk", { ...LESSON, "lesson.md": "Hello." }) });
  expect(await box.refusal("check", "plain")).toMatchObject([{ summary: "This scenario is not a lesson" }]);
  expect(await box.refusal("check", "talk", "plain")).toMatchObject([{ summary: "The lesson has no goal to check" }]);
  expect(await box.text("check", "talk")).toContain("no goal and no figures to check");
});

test("answers are judged by the teacher's copy, and a damaged one does not stop the rest", async () => {
  const box = sandbox({
    ...under("lesson", LESSON),
    ...under("honest", SOLVED),
    ...under("easy-goal", edited("lesson.md", "duration <= 1m", "duration <= 1h")),
    ...under("fast-cloud", edited("scenario.hcl", '"1m"', '"1s"')),
    ...under("broken", edited("main.tf", "count = 3", "count =")),
  });
  const link = (await box.text("share", "honest")).trim();
  expect(await box.text("check", "lesson", link)).toContain('It meets the goal in the variant "slow".');

  const names = [link, link.slice(0, -30), "easy-goal", "fast-cloud", "broken"];
  const { status, stdout } = await box.run("check", "lesson", ...names, "--json");
  const unmet = ({ checks }) => checks.filter(({ met }) => !met);
  const { ok, answers } = JSON.parse(stdout);
  expect([status, ok, answers.map(({ met }) => met)]).toEqual([1, false, [true, false, false, false, false]]);
  expect(answers[1].error).toContain("The link was cut off");
  expect(unmet(answers[2])).toMatchObject([{ text: "Finishes within 1m", actual: "3m" }]);
  expect(unmet(answers[3])).toMatchObject([{ changes: ["create of acme_vm is 1s, and was 1m"] }]);
  expect(unmet(answers[4])).toHaveLength(3);
  expect((await box.run("check", "lesson", ...names)).stdout).toContain("1 of 5 meet the goal.");
});

test("a link holds the lesson and the files of its experiments, but none of their secrets", async () => {
  const experiment = `### Try
\`\`\`diff main.tf
+module "more" { source = "./more" }
+resource "acme_database" "a" { password = file("key.txt") }
+resource "acme_database" "b" {
+  password = "written-in-the-diff-7"
+}
\`\`\`
## Goal`;
  const box = sandbox({
    ...edited("lesson.md", "## Goal", experiment),
    "more/main.tf": 'resource "acme_disk" "a" {}',
    "unused/main.tf": 'resource "acme_disk" "a" {}',
    "key.txt": "correct horse",
  });
  await box.text("unpack", (await box.text("share")).trim(), "--out", "copy");
  expect(box.list("copy").sort()).toEqual(["lesson.md", "main.tf", "more/main.tf", "scenario.hcl"]);
  expect(box.read("copy/lesson.md")).not.toContain("written-in-the-diff-7");
});
