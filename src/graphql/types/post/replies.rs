use super::*;

commentable_object! {
    /// An answer to a question.
    Answer {
        /// The question that it answers.
        async fn question(&self, ctx: &Context<'_>) -> Result<Question> {
            ancestor(Execution::of(ctx), self.0.question_id).await
        }

        /// Whether the asker accepted it.
        async fn is_accepted(&self) -> bool {
            self.was_accepted()
        }
    }
}

impl Answer {
    pub(super) fn was_accepted(&self) -> bool {
        self.0.is_accepted
    }
}

post_object! {
    /// A remark under a question or an answer.
    Comment {
        /// The question or answer that it stands under.
        async fn parent(&self, ctx: &Context<'_>) -> Result<Commentable> {
            ancestor(Execution::of(ctx), self.0.parent_id).await
        }

        /// The comment that this one answers, if there is one and it has not been deleted.
        async fn reply_to(&self, ctx: &Context<'_>) -> Nullable<Comment> {
            related(Execution::of(ctx), self.0.reply_to_id.map(PostById)).await
        }
    }
}

/// A post goes with its parent, so this fails only if both went during the request.
async fn ancestor<T: From<Arc<Model>>>(execution: &Execution, id: Option<PostId>) -> Result<T> {
    let gone = || Error::BadInput("The post has just been deleted.".into());
    related(execution, id.map(PostById)).await.ok_or_else(gone)?
}
