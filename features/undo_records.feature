@previewed
Feature: Undoing creations, edits and deletions
  The running server remembers what these wrote, and takes it back while the rows still hold that.

  @live
  Scenario: A change to a list is undone
    Then each of these changes the household, and is undone exactly, once:
      | request                                    |
      | list 2 Milk                                |
      | list 2 Butter                              |
      | tick off Butter                            |
      | change Butter on the list to 5             |
      | take Butter off the list                   |
      | clear all items from the Hardware store list |
      | fill the list to cook Pizza                |

  @live
  Scenario: A new record is removed
    Then each of these changes the household, and is undone exactly, once:
      | request                                                                              |
      | set up Teff in Gram for the Pantry, bought by the Pack of 500, with the barcode 4711 |
      | write down the recipe Toast, using 2 Bread, including Omelette                       |
      | plan Pizza for tomorrow                                                              |
      | create a chore "Dust", shared by Alex and Ben                                        |
      | declare that 1 Bottle is 0.75 Litre                                                  |
      | copy the recipe "Pizza" as "Calzone"                                                 |
      | upload {png} as "eggs.png" for the product "Eggs"                              |

  @live
  Scenario: An edit is written back
    Then each of these changes the household, and is undone exactly, once:
      | request                                                   |
      | set the name of the product "Milk" to Whole milk          |
      | clear the product group of the product "Eggs"             |
      | set the stock unit of the product "Potatoes" to Gram      |
      | set the people of the chore "Mop the floor" to Ben        |
      | put off the chore "Mop the floor" until +3d               |
      | revise the recipe Pancakes for 6, scaling the amounts, using 500 Flour, dropping Milk |

  @live
  Scenario: A deleted record comes back under its id, with what went with it
    Given I have set up Teff in Gram for the Pantry, bought by the Pack of 300, with the barcode 4711
    And I have written down the recipe Porridge, using 1 Pack of Teff
    And I have listed 1 Pack of Teff
    Then each of these changes the household, and is undone exactly, once:
      | request                                                       |
      | delete the task "Call the plumber"                            |
      | delete the product group "Dairy" with its dependents          |
      | delete the recipe "Pizza dough" with its dependents           |
      | delete the recipe "Fresh pesto" with its dependents           |
      | delete the shopping list "Hardware store" with its dependents |
      | delete the product "Teff" with its dependents                 |
      | delete the product "Chocolate" with its dependents            |

  Scenario: A deleted conversion comes back exactly, from either side
    Given I have declared that for Lemonade 1 Pack is 6 Bottle
    And I have declared that 1 Bunch is 3 Pot
    Then each of these changes the household, and is undone exactly, once:
      | request                                     |
      | delete the conversion "#13"                 |
      | delete the unit "Bunch" with its dependents |

  @live
  Scenario: User values are written back
    Given I have given products a field "brand" of type text-single-line
    And I have given stock entries a field "shelf" of type text-single-line
    And I have set the "brand" of the product "Rice" to Acme
    Then each of these changes the household, and is undone exactly, once:
      | request                                           |
      | set the "brand" of the product "Rice" to Other    |
      | set the "brand" of the product "Milk" to Acme     |
      | delete the product "Rice"                         |
      | delete the user field "brand" with its dependents |
    When I set the "shelf" of the stock entry "Eggs" to Top
    And I undo that
    Then it is done
    And Grocy keeps none as the "shelf" of the stock entry #1

  Scenario: An edit shows what it overwrote
    When I change the product "Butter" to:
      | minimum | calories |
      | 5       | 1800     |
    Then its old minimum is 3
    And its once empty is just calories
    When I change Butter on the list to 4
    Then the answer lists:
      | amount | old amount |
      | 4      | 1          |

  Scenario: One line of a batch is undone
    When I list these:
      | product |
      | Milk    |
      | Rice    |
    And I remember the second item as the rice
    And I undo the rice
    Then there is one list item of Milk
    And there is no list item of Rice

  Scenario: A row that was changed since is left alone
    Given I have set the minimum of the product "Butter" to 5
    And someone else has set the minimum of the product #21 to 6
    When I undo that
    Then it is refused with CONFLICT, saying "Butter was changed since"

  Scenario: A change to another field does not stand in the way
    Given I have set the minimum of the product "Butter" to 5
    And someone else has set the calories of the product #21 to 1800
    When I undo that
    Then there is one product "Butter", with a minimum of 3, with calories 1800

  Scenario: A name that was given away since is not taken back
    When I delete the product "Rice"
    And I remember that as the deletion
    And I set up rice in Gram for the Pantry
    And I undo the deletion
    Then it is refused with CONFLICT, saying "name taken"

  Scenario: A new product that is in use stays, and goes once that is undone too
    Given I note the household
    When I set up these products:
      | name   | stock unit | location | barcodes |
      | Teff   | Pack       | Pantry   | 4711     |
      | Quinoa | Pack       | Pantry   |          |
    And I remember that as the setting
    And I buy 2 Teff, due never
    And I remember that as the purchase
    And I undo the setting
    Then it is done
    And its kept records are Teff
    And there is no product "Quinoa"
    And there is one barcode of Teff
    When I undo the setting
    Then it is refused with IN_USE
    When I undo the purchase
    And I undo the setting
    Then the household is as it was

  Scenario: A restart forgets an edit
    Given I have set the minimum of the product "Butter" to 5
    When the server is started afresh
    And I undo that
    Then it is refused with NOT_FOUND, saying "by hand"

  Scenario: What cannot be undone says so
    When I merge the product "Oat milk" into "Milk" whatever is lost
    Then it has no undo
    And its reason for no undo is …cannot be undone
    When I delete the product "Eggs" with its dependents
    Then it has no undo
    And its reason for no undo is …history

  Scenario: The minimums that a parent takes from its children come back
    Given I have set the minimum of the product "Dark chocolate" to 2
    Then each of these changes the household, and is undone exactly, once:
      | request                                                                               |
      | set the "cumulate_min_stock_amount_of_sub_products" of the product "Chocolate" to yes |

  Scenario: A revised recipe shows the lines that it lost
    When I revise the recipe Pancakes, using 500 Flour, dropping Milk
    Then its former ingredients are 400 Flour and 1 Milk

  Scenario Outline: An old row is not written back where it would mean something else
    Given I have created a location "Attic"
    And I have set up Teff in Gram for the Attic
    And I have listed 500 Teff, on the Hardware store list
    When I <first>
    And I remember that as the first
    And I <second>
    And I undo the first
    Then it is refused with CONFLICT, saying "<saying>"

    Examples:
      | first                                          | second                                               | saying      |
      | take Teff off the Hardware store list          | set the stock unit of the product "Teff" to Kilogram | stock unit  |
      | set the minimum of the product "Teff" to 500   | set the stock unit of the product "Teff" to Kilogram | changed     |
      | delete the recipe "Pancakes"                   | set the stock unit of the product "Flour" to Kilogram | stock unit |
      | clear all items from the Hardware store list   | delete the shopping list "Hardware store"            | was deleted |
      | set the location of the product "Teff" to Cellar | delete the location "Attic"                        | was deleted |
      | delete the conversion "#5"                  | declare that for Sugar 1 Pack is 250 Gram            | made anew   |

  Scenario: A change of stock unit is not undone by another factor
    Given I have set the stock unit of the product "Sugar" to Gram
    And I remember that as the change
    And I have set the factor of the conversion "#5" to 500
    When I undo the change
    Then it is refused with CONFLICT, saying "conversion changed"

  Scenario: A deleted record comes back without the value of a field that is gone
    Given I have given products a field "brand" of type text-single-line
    And I have set the "brand" of the product "Rice" to Acme
    When I delete the product "Rice"
    And I remember that as the deletion
    And I delete the user field "brand"
    And I undo the deletion
    Then it is done
    And it warns "brand is gone"

  Scenario: An upload that has come into use stays
    Given I have uploaded {png} as "rice.png" to the product pictures
    And I remember that as the upload
    And I have set the picture of the product "Rice" to rice.png
    When I undo the upload
    Then it is refused with IN_USE

  Scenario: The undo of an upload spares a later file of that name
    Given I have uploaded aGVsbG8= as "note.txt" to the user files
    And I remember that as the upload
    When I delete "note.txt" from the user files
    And I upload b3RoZXI= as "note.txt" to the user files
    And I undo the upload
    Then it is refused with CONFLICT, saying "replaced"

  Scenario: A tick belongs to the purchase that set it last
    Given I have bought 1 Butter, ticking it off, on the Groceries list
    And I remember that as the first
    And someone else has set the done of the list item #1 to no
    And I have bought 1 Butter, ticking it off, on the Groceries list
    And I remember that as the second
    When I undo the first
    Then there is one list item of Butter, marked done
    Given someone else has undone the booking #28
    When I undo the second
    Then there is one list item of Butter, not marked done

  Scenario: A rounded price and a flattened description can be sent back
    Given I have bought 30 kg of Flour for 10 in all
    When I set the price of the stock entry "#27" to 0.333333
    Then it sent 0 writes
    When I set the description of the recipe "Pizza" to "## Steps\n1. Roll the dough.\n2. Bake it hot."
    Then it sent 0 writes
    When I revise the recipe Pizza, with the instructions "## Steps\n1. Roll the dough.\n2. Bake it hot."
    Then it sent 0 writes
