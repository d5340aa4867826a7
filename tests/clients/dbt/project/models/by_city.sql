{{ config(materialized='view', labels={'team': 'sales'}) }}
select city, sum(amount) as amount from {{ ref('dated') }} group by city
