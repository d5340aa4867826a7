{{ config(materialized='incremental', unique_key='id', on_schema_change='sync_all_columns') }}
select id, amount {% if is_incremental() %}, city {% endif %} from {{ ref('dated') }}
{% if is_incremental() %} where id >= (select max(id) from {{ this }}) {% endif %}
