bigquery.defineFunction(
  'parties',
  ['data'],
  [{name: 'code', type: 'string'},
   {name: 'party', type: 'string'}],
  function (row, emit) {
    const cells = row.data.match(/(?<=>)[^<]+/g);
    if (cells && cells.length === 2) {
      emit({code: cells[0], party: cells[1]});
    }
  });
