use sea_orm_migration::prelude::*;

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        crate::run_script(manager, include_str!("m0001_core.sql")).await?;
        let site_id = format!("{:016x}", rand::random::<u64>());
        crate::run_script(manager, &format!("INSERT INTO site (id) VALUES ('{site_id}')")).await
    }
}
