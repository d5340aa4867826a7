{{ config(materialized='table', cluster_by='id', hours_to_expiration=12,
          partition_by={'field': 'day', 'data_type': 'date'},
          grants={'roles/bigquery.dataViewer': ['user:ann@example.com']}) }}
select id, day, struct(city, amount) as detail from {{ ref('dated') }} where is_gift
