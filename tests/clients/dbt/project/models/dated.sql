{{ config(materialized='ephemeral') }}
select *, date(placed_at) as day from {{ ref('orders') }}
