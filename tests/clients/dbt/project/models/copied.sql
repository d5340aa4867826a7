{{ config(materialized='incremental', incremental_strategy='insert_overwrite',
          partition_by={'field': 'day', 'data_type': 'date', 'copy_partitions': true,
                        'time_ingestion_partitioning': true}) }}
select day, id from {{ ref('dated') }} {% if is_incremental() %} where id > 2 {% endif %}
