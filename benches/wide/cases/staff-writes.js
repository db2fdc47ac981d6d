import { spell } from "../../support/language.js";
import { answer, write } from "./acts.js";
import { RECORD } from "./documents.js";

const SANCTION = "user { id suspension { until } }";

const byStaff = (name, selection, input, options) =>
  write(name, selection, async (stage) => [stage.members.overseer, await input(stage)], options);
const act = (stage, field, input) => stage.change(stage.members.overseer, field, input);

const newAnswer = (stage) => answer(stage, stage.members.friend, stage.any("question"));
const bigThread = (stage) => stage.targets.bigThread;
const newWords = (stage) => [`y${spell(stage.serial())}y`];

const hiding = (post) => async (stage) => {
  const postId = await post(stage);
  await act(stage, "showPost", { postId });
  return { postId, reason: "Rude" };
};

const showing = (post) => async (stage) => {
  const postId = await post(stage);
  await act(stage, "hidePost", { postId, reason: "Rude" });
  return { postId };
};

async function spammer(stage) {
  const member = stage.spare();
  await answer(stage, member, stage.any("question"));
  await stage.change(member, "vote", { subjectId: stage.any("question"), direction: "UP" });
  return { userId: member.id };
}

/** Its name leads to loopback, so its deliveries are refused. */
const WEBHOOK = { url: "http://localhost:1/", events: ["POST_RESTORED"] };

async function withNoWebhook(stage) {
  const { admin } = await stage.ask(stage.members.overseer, "{ admin { webhooks { id } } }");
  for (const { id } of admin.webhooks) await act(stage, "deleteWebhook", { webhookId: id });
  return WEBHOOK;
}

async function onlyWebhook(stage) {
  const { webhook } = await stage.change(stage.members.overseer, "createWebhook", await withNoWebhook(stage), "webhook { id }");
  return { webhookId: webhook.id };
}

export const staffWrites = [
  byStaff("resendWebhookDelivery", "delivery { id state }", async (stage) => {
    const { admin } = await stage.ask(stage.members.overseer, "{ admin { webhooks { deliveries(first: 1) { nodes { id } } } } }");
    return { deliveryId: admin.webhooks[0].deliveries.nodes[0].id };
  }),
  byStaff("createWebhook", "secret", withNoWebhook),
  byStaff("updateWebhook", "secret", async (stage) => ({ ...(await onlyWebhook(stage)), renewsSecret: true })),
  byStaff("deleteWebhook", "deletedId", onlyWebhook),
  byStaff("settleCase", "staff { caseCount }", async (stage) => {
    const { staff } = await stage.ask(stage.members.overseer, "{ staff { cases(first: 1) { nodes { id } } } }");
    return { caseId: staff.cases.nodes[0].id, verdict: "KEEP" };
  }),
  byStaff("hidePost", `record { ${RECORD} }`, hiding(newAnswer)),
  byStaff("showPost", `record { ${RECORD} }`, showing(newAnswer)),
  // Each sample leaves the indexer thousands of posts, which the next case waits for.
  byStaff("hidePost, the big thread", `record { ${RECORD} }`, hiding(bigThread), { samples: 1 }),
  byStaff("showPost, the big thread", `record { ${RECORD} }`, showing(bigThread), { samples: 1 }),
  byStaff("hideRevision", "revision { id isHidden }", async (stage) => {
    const edit = { postId: await newAnswer(stage), baseRevision: 1, body: "Mended" };
    const { post } = await stage.change(stage.members.friend, "editPost", edit, "post { revisions { nodes { id } } }");
    return { revisionId: post.revisions.nodes[1].id, reason: "Rude" };
  }),
  byStaff("resetUsername", "user { id username }", (stage) => ({ userId: stage.spare().id, reason: "Rude" })),
  byStaff("markQuestion", "question { id isFeatured }", async (stage) => {
    const questionId = stage.any("question");
    await act(stage, "markQuestion", { questionId, isFeatured: false });
    return { questionId, isFeatured: true };
  }),
  byStaff("suspendUser", SANCTION, (stage) => ({ userId: stage.spare().id, hours: 1, reason: "Rude" })),
  byStaff("banUser", SANCTION, (stage) => ({ userId: stage.spare().id, reason: "Rude" })),
  byStaff("removeSpammer", SANCTION, spammer),
  byStaff("reinstateUser", SANCTION, async (stage) => {
    const input = await spammer(stage);
    await act(stage, "removeSpammer", input);
    return input;
  }),
  byStaff("setRole", "user { id role }", (stage) => ({ userId: stage.spare().id, role: "MODERATOR" })),
  byStaff("updateSiteSettings", "siteSettings { id name }", (stage) => ({ name: `Site ${stage.serial()}` })),
  byStaff("setWords", "words { id }", (stage) => ({ words: newWords(stage), rule: "MASK" })),
  byStaff("removeWords", "words { id }", async (stage) => {
    const words = newWords(stage);
    await act(stage, "setWords", { words, rule: "MASK" });
    return { words };
  }),
  // Last of all, since notifying every member goes on long after the reply.
  byStaff("announce", "announcement { id }", (stage) => ({ body: stage.any("prose") }), { samples: 3 }),
];
