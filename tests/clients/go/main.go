// Loads, streams and queries with Google's Go client, and prints what comes back.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"cloud.google.com/go/bigquery"
	"google.golang.org/api/iterator"
)

type order struct {
	ID       int64
	City     string
	PlacedAt time.Time
	Tags     []string
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func printOrders(rows *bigquery.RowIterator) {
	for {
		var row order
		err := rows.Next(&row)
		if err == iterator.Done {
			return
		}
		check(err)
		fmt.Println(row.ID, row.City, row.PlacedAt.UTC().Format(time.RFC3339Nano), row.Tags)
	}
}

func main() {
	ctx := context.Background()
	client := must(bigquery.NewClient(ctx, bigquery.DetectProjectID))
	check(client.Dataset("d").Create(ctx, nil))
	table := client.Dataset("d").Table("orders")
	check(table.Create(ctx, &bigquery.TableMetadata{Schema: must(bigquery.InferSchema(order{}))}))

	source := bigquery.NewReaderSource(strings.NewReader(
		`{"ID": 1, "City": "Oslo", "PlacedAt": "2026-01-31 08:00:00.25"}`))
	source.SourceFormat = bigquery.JSON
	check(must(must(table.LoaderFrom(source).Run(ctx)).Wait(ctx)).Err())
	check(table.Inserter().Put(ctx, []order{
		{2, "Lima", time.Unix(0, 0), []string{"a", "b"}},
		{3, "Kyiv", time.Unix(0, 0), nil},
	}))

	change := bigquery.TableMetadataToUpdate{Description: "What was sold."}
	updated := must(table.Update(ctx, change, must(table.Metadata(ctx)).ETag))
	fmt.Println(updated.Description)

	query := client.Query("SELECT * FROM d.orders WHERE City IN UNNEST(@cities) ORDER BY ID")
	query.Parameters = []bigquery.QueryParameter{{Name: "cities", Value: []string{"Oslo", "Lima"}}}
	printOrders(must(query.Read(ctx)))

	check(client.EnableStorageReadClient(ctx))
	rows := must(must(query.Run(ctx)).Read(ctx))
	fmt.Println("over gRPC:", rows.IsAccelerated())
	printOrders(rows)
}
