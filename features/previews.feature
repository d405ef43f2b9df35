Feature: A preview is the answer that the call would give
  It writes nothing, and lacks only the ids of what is yet to be made. On a live Grocy, every
  write of a feature with the tag `@previewed` is held against its preview too.

  @live
  Scenario: Every tool that writes can be previewed
    Then each of these is done just as its preview said:
      | request                                                                          |
      | set up Cola in Bottle for the Pantry, bought by the Pack of 6                    |
      | buy 2 packs of Cola for 9 in all, due +1y                                        |
      | use 3 Cola                                                                       |
      | open 1 Milk                                                                      |
      | move 1 Bread to the Freezer                                                      |
      | count 4 Cola                                                                     |
      | undo "stock:28"                                                                  |
      | list 1 pack of Eggs                                                              |
      | change Eggs on the list to 3                                                     |
      | fill the list with what is low                                                   |
      | take Eggs off the list                                                           |
      | write down the recipe Mash for 2, using 600 g of Potatoes, including Fresh pesto |
      | plan Mash for tomorrow                                                           |
      | cook Mash                                                                        |
      | do the chore "Mop the floor" yesterday 10:00                                     |
      | create a task "Paint", due +1w, assigned to Ben                                  |
      | set the stock unit of the product "Potatoes" to g                                |
      | merge the product "Oat milk" into "Milk" whatever is lost                                         |
      | delete the product "Dishwasher tabs" with its dependents                         |
      | upload {png} as "eggs.png" for the product "Eggs"                                |
      | delete "eggs.png" from the product pictures                                      |
    And that was every write tool

  Scenario Outline: A preview knows when a chore is next due, and whose turn it is
    Then each of these is done just as its preview said:
      | request                                                                        |
      | create a chore "Bins", shared by Ben and Alex, starting 2026-01-08, <schedule> |
      | do the chore "Bins" on 2026-01-09 12:00                                        |
      | do the chore "Bins" on 2026-01-19 08:00                                        |
      | undo "chore:2"                                                                 |
      | put off the chore "Bins" until 2026-02-01 and hand it to Alex                  |

    Examples:
      | schedule                                                    |
      | repeating daily, with an interval of 3                      |
      | every "monday, thursday", handed out at who-least-did-first |
