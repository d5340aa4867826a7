import com.google.cloud.bigquery.*;
import com.google.cloud.bigquery.storage.v1.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Loads, streams and queries with Google's Java clients, and prints what comes back. */
public class Work {
  public static void main(String[] arguments) throws Exception {
    BigQuery bigquery = BigQueryOptions.getDefaultInstance().getService();
    bigquery.create(DatasetInfo.of("d"));
    TableId table = TableId.of("d", "orders");
    Schema schema =
        Schema.of(
            Field.of("id", StandardSQLTypeName.INT64),
            Field.of("city", StandardSQLTypeName.STRING),
            Field.of("placed_at", StandardSQLTypeName.TIMESTAMP));
    bigquery.create(TableInfo.of(table, StandardTableDefinition.of(schema)));

    TableDataWriteChannel upload =
        bigquery.writer(WriteChannelConfiguration.of(table, FormatOptions.csv()));
    upload.write(
        ByteBuffer.wrap("1,Oslo,2026-01-31 08:00:00.25\n".getBytes(StandardCharsets.UTF_8)));
    upload.close();
    System.out.println("load error: " + upload.getJob().waitFor().getStatus().getError());
    bigquery.insertAll(
        InsertAllRequest.newBuilder(table)
            .addRow(Map.of("id", 2, "city", "Lima", "placed_at", 0))
            .addRow(Map.of("id", 3, "city", "Kyiv"))
            .build());
    Table described = bigquery.getTable(table).toBuilder().setDescription("What was sold.").build();
    System.out.println(described.update().getDescription());

    QueryJobConfiguration query =
        QueryJobConfiguration.newBuilder("SELECT * FROM d.orders WHERE id < @end ORDER BY id")
            .addNamedParameter("end", QueryParameterValue.int64(3))
            .build();
    for (FieldValueList row : bigquery.query(query).iterateAll()) {
      System.out.println(
          row.get("city").getStringValue() + " " + row.get("placed_at").getTimestampInstant());
    }
    System.out.println("over gRPC: " + countRows("projects/local/datasets/d/tables/orders"));
  }

  static long countRows(String table) throws Exception {
    try (BigQueryReadClient client = BigQueryReadClient.create()) {
      ReadSession wanted =
          ReadSession.newBuilder().setTable(table).setDataFormat(DataFormat.AVRO).build();
      String stream = client.createReadSession("projects/local", wanted, 1).getStreams(0).getName();
      ReadRowsRequest request = ReadRowsRequest.newBuilder().setReadStream(stream).build();
      return client.readRowsCallable().call(request).stream()
          .mapToLong(ReadRowsResponse::getRowCount)
          .sum();
    }
  }
}
