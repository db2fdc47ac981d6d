//! `wenda user`

use std::io::Write;

use clap::{Args, Subcommand, ValueEnum};
use entity::member;
use features::Store;
use features::accounts::shell;
use platform::db::Db;
use platform::digest::random_hex;
use platform::error::Error;

use crate::app::App;
use crate::config::Config;

#[derive(Subcommand)]
pub enum Command {
    /// Make an account, which is active at once
    Create {
        username: String,
        #[arg(long, value_name = "ADDRESS")]
        email: Option<String>,
        #[arg(long, value_enum, ignore_case = true, default_value = "member")]
        role: Role,
        #[command(flatten)]
        password: Password,
    },
    /// Give an account a role
    SetRole {
        /// A username or an e-mail address
        login: String,
        #[arg(value_enum, ignore_case = true)]
        role: Role,
    },
    /// Give an account a new password, activate it, and revoke its sessions and API tokens
    ResetPassword {
        /// A username or an e-mail address
        login: String,
        /// Also turn its second factor off
        #[arg(long)]
        disable_totp: bool,
        #[command(flatten)]
        password: Password,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Role {
    Member,
    Moderator,
    #[value(alias = "administrator")]
    Admin,
}

impl From<Role> for member::Role {
    fn from(role: Role) -> Self {
        match role {
            Role::Member => Self::Member,
            Role::Moderator => Self::Moderator,
            Role::Admin => Self::Administrator,
        }
    }
}

/// Never an argument, which other users of the machine could see.
#[derive(Args)]
pub struct Password {
    /// Read the password from the first line of standard input, instead of printing a random one
    #[arg(long)]
    password_stdin: bool,
}

impl Password {
    /// The password, and what to print of it.
    fn obtain(&self) -> Result<(String, String), Error> {
        if self.password_stdin {
            let line = std::io::stdin().lines().next().transpose().map_err(Error::internal)?;
            return Ok((line.unwrap_or_default(), String::new()));
        }
        let password = [(); 4].map(|()| random_hex::<3>()).join("-");
        Ok((password.clone(), format!("\nPassword: {password}")))
    }
}

pub async fn run(config: &Config, command: Command) -> anyhow::Result<()> {
    let db = match command {
        Command::Create { .. } => Db::open(&config.database).await?,
        _ => Db::open_as_it_is(&config.database).await?,
    };
    let app = App::alone(db, config).await?;
    let outcome = apply(&app.store, command).await;
    app.close().await;
    Ok(writeln!(std::io::stdout(), "{}", outcome.map_err(Error::told)?)?)
}

async fn apply(store: &Store, command: Command) -> Result<String, Error> {
    Ok(match command {
        Command::Create { username, email, role, password } => {
            let (password, shown) = password.obtain()?;
            let member =
                shell::create(store, &username, email.as_deref(), &password, role.into()).await?;
            format!("Created {}. Role: {:?}{shown}", member.username, member.role)
        }
        Command::SetRole { login, role } => {
            let member = shell::set_role(store, &login, role.into()).await?;
            format!("Changed {}. Role: {:?}", member.username, member.role)
        }
        Command::ResetPassword { login, disable_totp, password } => {
            let (password, shown) = password.obtain()?;
            shell::reset_password(store, &login, &password, disable_totp).await?;
            format!("Reset the password of {login}.{shown}")
        }
    })
}
