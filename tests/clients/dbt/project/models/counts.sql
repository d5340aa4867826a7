{{ config(materialized='materialized_view') }}
select city, count(*) as n from {{ ref('orders') }} group by city
