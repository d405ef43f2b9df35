Feature: Limits, and large households

  Scenario: A batch may hold 100 lines
    When the agent sends stock_add a batch of 100 times {"product": "Milk", "amount": 1}
    Then the answer has {"status": "preview"}
    When the agent sends stock_add a batch of 101 times {"product": "Milk", "amount": 1}
    Then it is refused with INVALID_ARGUMENT, saying "limit of 100"
    And Grocy was sent nothing

  Scenario: Under a memory cap the server refuses what is too much, and goes on answering
    Given the server may use 256 MB of memory
    When the agent calls stock_list with {"search": "{100001 letters}"}
    Then it is refused with INVALID_ARGUMENT, saying "100000 characters"
    When the agent calls file_upload with {"group": "userfiles", "name": "a.bin", "content_base64": "{8388609 bytes}"}
    Then it is refused with INVALID_ARGUMENT, saying "8 MiB"
    When the agent sends a call with 17 MiB of text
    Then it is refused with INVALID_ARGUMENT, saying "16 MiB"
    When the agent sends a call with 100000 levels of nesting
    Then it is refused with INVALID_ARGUMENT, saying "nested deeper"
    When the agent sends a call with 5000000 numbers
    Then it is refused with INVALID_ARGUMENT, saying "20000 values"
    When the host sends a line that is not JSON
    And the agent calls stock_list with {"search": "Eggs"}
    Then its items are named Eggs

  @live
  Scenario: The largest file, and a line larger than the memory cap, both fit under it
    Given the server may use 256 MB of memory
    When the agent sends a call with 300 MiB of text
    Then it is refused with INVALID_ARGUMENT, saying "16 MiB"
    When the agent calls file_upload with {"group": "userfiles", "name": "a.bin", "content_base64": "{8388608 bytes}"}
    Then it is done
    When the agent calls file_read with {"group": "userfiles", "name": "a.bin"}
    Then the file comes as a resource of type application/octet-stream, byte for byte {8388608 bytes}

  Scenario: Only so many calls may wait
    Given a call of stock_add with {"items": [{"product": "Pesto", "amount": 1}]} is waiting for Grocy's reply to "POST /stock"
    Then of 256 more calls of undo with {"handle": "none"}, the last is refused with BUSY while the others wait

  @live
  Scenario: Every tool works with 3,000 products and 100,000 journal rows
    Given the household has grown to 3000 products and 100000 journal rows
    Then Grocy's own answer to /stock is over 2 MiB
    And Grocy's own answer to /objects/products is over 2 MiB
    And each of these calls answers as shown:
      | tool            | arguments                                                                              |
      | overview        | {}                                                                                     |
      | household       | {}                                                                                     |
      | stock_list      | {"status": "low"}                                                                      |
      | product_get     | {"product": "2100000002995"}                                                           |
      | history         | {"group_by": "month"}                                                                  |
      | recipe_list     | {"cookable": true}                                                                     |
      | recipe_get      | {"recipe": "Recipe 3000"}                                                              |
      | record_list     | {"entity": "products", "search": "Product 2999"}                                       |
      | record_fields   | {"entity": "products"}                                                                 |
      | export          | {"what": "calendar"}                                                                   |
      | stock_add       | {"items": [{"product": "Product 2995", "amount": 2, "unit": "pack"}]}                  |
      | stock_consume   | {"items": [{"product": "Product 2995", "amount": 3}]}                                  |
      | undo            | {"handle": "stock:1"}                                                                  |
      | stock_open      | {"product": "Product 2995"}                                                            |
      | stock_move      | {"product": "Product 2994", "amount": 1, "to_location": "Cellar"}                      |
      | stock_count     | {"items": [{"product": "Product 2993", "amount": 9}]}                                  |
      | product_create  | {"items": [{"name": "Oats", "stock_unit": "g", "location": "Pantry"}]}                 |
      | shopping_add    | {"items": [{"product": "Product 2990"}]}                                               |
      | shopping_fill   | {"source": "low_stock"}                                                                |
      | shopping_update | {"items": [{"item": "Product 2990", "done": true}]}                                    |
      | shopping_list   | {}                                                                                     |
      | shopping_remove | {"clear": "done"}                                                                      |
      | recipe_save     | {"name": "Porridge", "ingredients": [{"product": "Oats", "amount": 80}]}               |
      | recipe_cook     | {"recipe": "Recipe 2980"}                                                              |
      | meal_plan_add   | {"items": [{"day": "tomorrow", "recipe": "Porridge"}]}                                 |
      | mark_done       | {"kind": "chore", "name": "Run the dishwasher"}                                        |
      | record_create   | {"entity": "products", "copy_from": "Product 2970"}                                    |
      | record_update   | {"entity": "products", "record": "Product 2969", "fields": {"min_stock_amount": 2}}    |
      | record_delete   | {"entity": "products", "record": "Product 2961", "delete_dependents": true}            |
      | record_merge    | {"entity": "products", "keep": "Product 2951", "remove": "Product 2952"}               |
      | file_upload     | {"name": "a.png", "content_base64": "{png}", "entity": "products", "record": "Oats"}   |
      | file_read       | {"entity": "products", "record": "Oats"}                                               |
      | file_delete     | {"group": "productpictures", "name": "a.png"}                                          |
    And that was every listed tool
    And Grocy has 14 Product 2995
    And Grocy has 10 Product 2951

  @live
  Scenario: Paging through a large household yields each row once
    Given the household has grown to 3000 products and 100000 journal rows
    Then paging through stock_list with {"limit": 500} gives each of Grocy's 2994 rows once, by id
    And paging through record_list with {"entity": "products", "limit": 500} gives each of Grocy's 3000 rows once, by id
    And paging through recipe_list with {} gives each of Grocy's 302 rows once, by id
    And paging through history with {"name": "Product 77", "limit": 10} gives each of Grocy's 34 rows once, by undo
    And paging through history with {} gives each of Grocy's 100026 rows once, by undo

  @live
  Scenario: Pasted pictures in a few descriptions break nothing
    Given Grocy's database was changed by: UPDATE products SET description = '<p>See:</p><p><img src="data:image/png;base64,' || hex(zeroblob(500000)) || '"></p>' WHERE id IN (1, 2, 3, 11, 30)
    When I use 1 milk
    Then it is done
    And paging through record_list with {"entity": "products"} gives each of Grocy's 30 rows once, by id
    And paging through stock_list with {} gives each of Grocy's 24 rows once, by id
    When the agent calls product_get with {"product": "Eggs"}
    Then the answer has {"description": "See:"}
