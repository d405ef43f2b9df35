@previewed
Feature: User fields and custom entities

  Scenario Outline: A user field of each type is checked, stored and read back
    Given I have uploaded {png} as "label.png" to the user files
    And I have given appliances a field "extra" of type <type>, offering "Red\nGreen\nBlue"
    When I set the "extra" of the appliance "Oven" to <given>
    Then it is done
    And Grocy keeps <stored> as the "extra" of the appliance #1
    When I look at the appliance "Oven"
    Then its "extra" is <read>
    When I set the "extra" of the appliance "Oven" to <bad>
    Then it is refused with <code>

    Examples:
      | type             | given                                       | stored                    | read                                        | bad                 | code             |
      | text-single-line | A & B                                       | A & B                     | A & B                                       | <b>bold</b>         | INVALID_ARGUMENT |
      | text-multi-line  | "one\\ntwo"                                 | "one\\ntwo"               | "one\\ntwo"                                 | "bell\\u0007"       | INVALID_ARGUMENT |
      | number-integral  | "-3"                                        | "-3"                      | -3                                          | 1.5                 | INVALID_ARGUMENT |
      | number-decimal   | 1,5                                         | "1.5"                     | 1.5                                         | abc                 | INVALID_ARGUMENT |
      | number-currency  | 12.99                                       | "12.99"                   | 12.99                                       | 1,500               | INVALID_ARGUMENT |
      | date             | 24.12.2027                                  | 2027-12-24                | 2027-12-24                                  | 2027-02-30          | INVALID_ARGUMENT |
      | datetime         | 2027-12-24T18:30                            | 2027-12-24 18:30:00       | 2027-12-24 18:30:00                         | 2027-12-24 25:00    | INVALID_ARGUMENT |
      | checkbox         | yes                                         | "1"                       | yes                                         | maybe               | INVALID_ARGUMENT |
      | preset-list      | green                                       | Green                     | Green                                       | Mauve               | INVALID_ARGUMENT |
      | preset-checklist | just red and Blue                           | Red,Blue                  | just Red and Blue                           | "Red, Mauve"        | INVALID_ARGUMENT |
      | link             | https://example.com/?a=1&copy=2             | …?a=1&copy=2              | https://example.com/?a=1&copy=2             | javascript:alert(1) | INVALID_ARGUMENT |
      | link-with-title  | a link to https://example.com/ titled Maker | …Maker                    | a link to https://example.com/ titled Maker | Maker               | INVALID_ARGUMENT |
      | file             | label.png                                   | bGFiZWwucG5n_bGFiZWwucG5n | label.png                                   | absent.pdf          | NOT_FOUND        |
      | image            | label.png                                   | bGFiZWwucG5n_bGFiZWwucG5n | label.png                                   | absent.png          | NOT_FOUND        |

  Scenario: A product's user field shows with the product, and can be cleared
    Given I have given products a field "organic" of type checkbox
    When I set the "organic" of the product "Eggs" to yes
    And I look up Eggs
    Then its user field "organic" is yes
    When I look for products whose "organic" matches yes
    Then the answer lists Eggs
    When I delete the user field "organic"
    Then it is refused with IN_USE
    When I clear the "organic" of the product "Eggs"
    Then it is done
    And Grocy keeps none as the "organic" of the product #1

  Scenario Outline: A stock entry takes a value, whether or not a purchase made it
    Given I have given stock entries a field "lot" of type text-single-line
    And I have opened Eggs
    When I set the "lot" of the stock entry "#<entry>" to A1
    Then it is done
    And Grocy holds the stock entry #<entry> with an amount of <amount>, with the "lot" A1
    When I set the "lot" of the stock entry "#<entry>" to B2
    Then there is one stock entry with the "lot" B2
    When I clear the "lot" of the stock entry "#<entry>"
    Then Grocy keeps none as the "lot" of the stock entry #<entry>

    Examples:
      | entry | amount |
      | 1     | 1      |
      | 27    | 3      |

  Scenario: Two user fields may not be named by the same number
    Given I have given products a field "7" of type text-single-line
    When I give products a field "007" of type text-single-line
    Then it is refused with CONFLICT, saying "same number"

  @live
  Scenario: User fields that Grocy cannot tell apart take no value until one is renamed
    Given Grocy's database was changed by: INSERT INTO userfields (entity, name, caption, type) VALUES ('products', '7', 'Seven', 'text-single-line'), ('products', '007', 'Agent', 'text-single-line')
    When I set the "007" of the product "Eggs" to Bond
    Then it is refused with CONFLICT, saying "same number"
    When I set the name of the user field "007" to agent
    And I set the "agent" of the product "Eggs" to Bond
    Then it is done
    And Grocy keeps none as the "7" of the product #1

  Scenario: A custom entity is used like any other
    Given I have created a custom entity "plants", with the caption "House plants"
    And I have given plants a field "name" of type text-single-line, marked required
    And I have given plants a field "watered" of type date, with the default now
    And I have created a plant "Fern"
    And I have created a plant "Cactus", with "watered" -3w
    When I look for plants whose "watered" is before -1w
    Then the answer lists:
      | name   | "watered"  |
      | Cactus | {today-21} |
    When I look at the plant "fern"
    Then its "watered" is {today}
    When I ask which kinds of record there are
    Then the answer shows:
      | custom entities |
      | just plants     |
    When I create a plant with "watered" today
    Then it is refused with INVALID_ARGUMENT, saying "name is required"
    When I set the name of the custom entity "plants" to flowers
    Then it is refused with INVALID_ARGUMENT, saying "hide its fields"
    When I delete the custom entity "plants"
    Then it is refused with IN_USE
    When I delete the custom entity "plants" with its dependents
    Then it is done
    And there are no plants
    And there are no user fields
