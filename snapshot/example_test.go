package snapshot_test

import (
	"fmt"

	"github.com/retick/retick/snapshot"
)

// State without an ECS: one table, saved twice, and compared through its bytes.
func Example() {
	type Tile struct{ Height, Water uint8 }
	var catalog snapshot.Catalog
	key, _ := snapshot.Declare[Tile](&catalog, "Tile", snapshot.RoleTable)
	store, _ := snapshot.NewStore(&catalog)

	tiles := key.Table(store)
	for range 1000 {
		tiles.Append(Tile{Height: 3})
	}
	_ = store.Save(0)
	tiles.Mut(700).Water = 9
	_ = store.Save(1) // copies one page

	before, _ := snapshot.Parse(store.Encode(0))
	after, _ := snapshot.Parse(store.Encode(1))
	differences, _ := snapshot.Diff(before, after)
	for d := range differences {
		fmt.Println(d)
	}
	// Output: Tile[700].Water: 0 and 9
}
