sources:
  - name: raw
    schema: shop
    tables:
      - name: orders
        config:
          freshness: {error_after: {count: 1, period: day}}
models:
  - name: by_city
    description: Sales by city.
    columns:
      - name: city
        description: Where it went.
        data_tests:
          - unique
          - accepted_values:
              arguments: {values: [Oslo, Lima]}
              config: {store_failures: true}
  - name: gifts
    config:
      contract: {enforced: true}
    columns:
      - name: id
        data_type: int64
        constraints: [{type: not_null}, {type: primary_key, warn_unenforced: false}]
        data_tests:
          - relationships:
              arguments: {to: ref('orders'), field: id}
      - {name: day, data_type: date}
      - {name: detail.city, data_type: string, description: Where it went.}
      - {name: detail.amount, data_type: float64}
unit_tests:
  - name: amounts_add_up
    model: by_city
    given:
      - input: ref('dated')
        format: sql
        rows: select 'Rome' as city, 1.5 as amount union all select 'Rome', 2
    expect:
      rows: [{city: Rome, amount: 3.5}]
