// A case with a `cause` waits for an event. One without delivers as it opens.

import { answer, ask, message } from "./acts.js";
import { CASE, MESSAGE, NOTIFICATION, operation, REPLY, UNREAD, USER } from "./documents.js";

export const subscription = (field, selection, options) => ({
  name: field,
  kind: "subscription",
  as: "reader",
  document: operation("subscription", selection ? `${field} { ${selection} }` : field),
  ...options,
});

/** The stream, live; and resumed from a cursor, after an event that was missed. */
function resumable(name, filter, selection, cause) {
  const field = (...filters) => (filters.some(Boolean) ? `${name}(${filters.filter(Boolean).join(", ")})` : name);
  async function arrange(stage, variables) {
    const { viewer } = await stage.ask(stage.members.reader, "{ viewer { eventCursor } }");
    await cause(stage, variables);
    return { after: viewer.eventCursor };
  }
  return [subscription(field(filter), selection, { cause }), subscription(field(filter, "after: $after"), selection, { arrange })];
}

const answering = (stage, { question }) => answer(stage, stage.members.friend, question);

/** Something has happened since the list's first page was read. */
const behind = (list, pageOf) => async (stage) => {
  const { startCursor } = pageOf(await stage.ask(stage.members.reader, list)).pageInfo;
  await ask(stage, stage.members.star);
  return { after: startCursor };
};
const START = "pageInfo { startCursor }";

export const subscriptions = [
  subscription("votesChanged(questionId: $question)", "id score viewerVote", {
    cause: (stage, { question }) => stage.change(stage.spare(), "vote", { subjectId: question, direction: "UP" }),
  }),
  subscription("answerPosted(questionId: $question)", REPLY, { cause: answering }),
  ...resumable("threadChanged", "questionId: $question", `cursor change post { ... on Answer { ${REPLY} } }`, answering),
  ...resumable("notificationAdded", "", `cursor notification { ${NOTIFICATION} }`, (stage) =>
    stage.change(stage.spare(), "follow", { subjectId: stage.members.reader.id })),
  ...resumable("messageEvents", "", `cursor change message { ${MESSAGE} } conversation { id unreadCount }`, (stage) =>
    message(stage, stage.members.friend, stage.members.reader)),
  subscription("userTyping", USER, {
    cause: (stage) => stage.change(stage.members.friend, "signalTyping", { recipientId: stage.members.reader.id }),
  }),
  subscription("viewerCount(questionId: $question)"),
  subscription("unreadCountsChanged", UNREAD),
  subscription("newQuestionCount(since: $after)", "", { arrange: behind(`{ questions { ${START} } }`, (data) => data.questions) }),
  subscription("newTimelineItemCount(since: $after)", "", {
    arrange: behind(`{ viewer { timeline { ${START} } } }`, (data) => data.viewer.timeline),
  }),
  subscription("reviewQueueChanged", `caseCount cases { nodes { ${CASE} } }`, { as: "overseer" }),
];
