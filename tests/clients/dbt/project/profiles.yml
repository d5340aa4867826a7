shop:
  target: local
  outputs:
    local: {type: bigquery, method: oauth, project: local, dataset: shop, threads: 4}
