"""What a phrase can mean. Each member is a key of the language files, in lower case."""

from enum import StrEnum, auto


class Cue(StrEnum):
    # Forwards and replies
    FORWARD_PREFIX = auto()
    REPLY_PREFIX = auto()
    FORWARD_MARKER = auto()
    HEADER_FROM = auto()
    HEADER_DATE = auto()
    HEADER_SUBJECT = auto()
    HEADER_OTHER = auto()
    WROTE = auto()
    CUSTOMER_VOICE = auto()  # "my order": written by a buyer, not to one

    # Layout
    RECOMMENDATIONS = auto()
    FOOTER = auto()
    STEP = auto()  # one step of a progress bar
    BUTTON = auto()
    ADDRESS_HEADING = auto()
    ITEMS_HEADING = auto()
    OTHER_ITEMS = auto()  # heads the rest of the order
    COLUMN_HEADING = auto()
    OTHER_LABEL = auto()  # starts a line that names no item
    PROSE = auto()  # a word that sentences have and product names lack
    GREETING = auto()

    # Grammar
    CONDITION = auto()  # the rest of the sentence has not happened
    HEDGE = auto()  # the rest of the clause has not happened
    HEDGE_AFTER = auto()  # what stands just before has not happened
    NEGATION = auto()
    CLAUSE_BREAK = auto()
    AND = auto()
    OR = auto()

    # News, in a sentence
    CONFIRMED = auto()
    THANKED = auto()  # opens a confirmation, but also much later mail
    BILLED = auto()  # a receipt or an invoice, which need not be for goods
    PENDING = auto()  # packed, delayed or ready for pickup: shipping news with no ship date
    SHIPPED = auto()
    IN_TRANSIT = auto()
    DELIVERED = auto()
    UNDELIVERED = auto()  # it goes back to the sender
    CANCELLED = auto()
    RETURN_REQUESTED = auto()
    RETURN_RECEIVED = auto()
    REFUNDED = auto()
    # News, in the bare words that are enough in a subject
    CONFIRMED_WORD = auto()
    SHIPPED_WORD = auto()
    DELIVERED_WORD = auto()
    CANCELLED_WORD = auto()
    RETURN_WORD = auto()
    REFUND_WORD = auto()
    # Details of the news
    NOT_NEWS = auto()  # holds the words of some news, but means something else
    COLLECTED = auto()  # by the user
    COLLECTED_BY_CARRIER = auto()
    PREORDER = auto()
    PART = auto()
    WHOLE = auto()
    MORE_TO_COME = auto()
    REPLACEMENT = auto()
    UNFULFILLED = auto()  # "sold out", "we cannot send it"
    NOTHING_OWED = auto()  # "you were not charged": with UNFULFILLED, a cancellation
    COMING = auto()  # "is coming": said of an order that has left, and of one that was only placed
    STILL_COMING = auto()  # "back in stock next week": with UNFULFILLED, only a delay

    # An approval of a return that does not call itself one
    RETURN_GRANTED = auto()  # "happy to take them back", "your label is attached"
    RETURN_REFUSED = auto()
    SEND_IT = auto()  # tells the buyer to pack something or hand it over
    REFUND_ON_ARRIVAL = auto()  # "once it reaches us"
    COLLECTION_BOOKED = auto()  # from the buyer, or by the buyer

    # What is not a purchase of goods
    ADVERT = auto()
    CART = auto()
    SURVEY = auto()
    ACCOUNT = auto()
    TO_THE_SELLER = auto()
    NOT_GOODS = auto()  # settles it, unless the mail has good signs of goods
    NOT_GOODS_HINT = auto()  # counts only in numbers, or in a subject or a sender's name
    IN_PASSING = auto()  # holds such words, but any shop says it: "get our app on the App Store"
    NEVER_POSTED = auto()  # those of such words that mean nothing where a parcel is sent
    NOT_GOODS_ITEM = auto()  # in an item's name, whatever else it says
    FOOD = auto()  # in an item's name, unless it also names a product
    PRODUCT = auto()
    MATERIAL = auto()  # a sign of goods, but no name for them
    ELECTRONIC = auto()
    SENT_BY_POST = auto()
    POSTED = auto()  # surer than that: not said of a meal or of groceries
    NO_PARCEL = auto()  # "added to your library", "driver tip": it came some other way
    CLOTHING_SIZE = auto()
    FOREIGN_PURCHASE = auto()  # "order" in a language that is not read

    # Labels of values
    ORDER = auto()
    ORDER_NUMBER = auto()
    OTHER_NUMBER = auto()  # of an invoice or a confirmation: the id when no order number is given
    FOREIGN_NUMBER = auto()  # of an article, a customer or a telephone: never a key
    NUMBER_WORD = auto()
    PARCEL = auto()
    TRACKING_NUMBER = auto()
    TRACK = auto()
    RETURN_LABEL = auto()
    RETURN_PAGE = auto()
    GRAND_TOTAL = auto()
    TOTAL = auto()
    PAID = auto()
    NOT_TOTAL = auto()
    CHARGE_ROW = auto()  # subtotal, postage, tax, discount, means of payment
    SUBTOTAL = auto()  # the sum of the goods alone
    SHIPPING_COST = auto()  # this and the next three: anywhere in the label of a sum
    TAX = auto()
    DISCOUNT = auto()
    MEANS_OF_PAYMENT = auto()
    FREE = auto()  # in place of a sum
    UNIT_PRICE = auto()
    OLD_PRICE = auto()  # or a saving: not what was paid
    ITEM_NOTE = auto()  # "in stock": stands among an item's lines, but is neither its name nor its variant
    GIFT_CARD = auto()
    REFUND_TOTAL = auto()
    QUANTITY = auto()
    ITEM_DETAIL = auto()
    VARIANT = auto()
    ITEM_LABEL = auto()  # with a colon, before its name
    ITEM_LEAD = auto()  # an item's name follows, in a sentence
    ORDER_DATE = auto()
    SHIP_DATE = auto()
    DELIVERY_DATE = auto()
    EXPECTED_DATE = auto()  # before a day that is only planned
    PLAIN_DATE = auto()
    TODAY = auto()
    YESTERDAY = auto()
    AGO = auto()

    # Return policy
    RETURN = auto()
    RETURN_IF_RECEIVED = auto()  # "cancel", "refund": means a return only when counted from an event
    RETURNED_WITHIN = auto()  # so plainly a window that talk of the refund beside it does not matter
    RETURN_HINT = auto()  # "unworn", "back": enough beside a duration that counts from an event of the order
    SINCE_THE_SALE = auto()  # "of purchase": no refund is timed from that
    ANY_REASON = auto()
    ALLOWANCE = auto()  # "you have": carries on the subject of the clause or heading before
    STATUTORY = auto()
    VOLUNTARY = auto()
    LOOKALIKE = auto()
    REFUND_TIMING = auto()
    DELIVERY_TIMING = auto()
    DAMAGE = auto()
    NOT_LOOKALIKE = auto()  # holds a lookalike's words, but means something else
    ROUGHLY = auto()  # before a duration: an estimate, which no window is
    REFUND_AS_REMEDY = auto()  # "for a full refund": what a return earns, not a subject of its own
    EXTRA = auto()  # "an additional", before a duration
    OTHER_BUYERS = auto()  # members, or purchases in a store
    ONLINE = auto()
    CREDIT_ONLY = auto()
    CATEGORY = auto()
    ELECTRONICS = auto()
    GENERAL = auto()
    EXCEPT = auto()
    SINCE = auto()
    SINCE_AFTER = auto()  # where the word follows its event, and the duration follows both
    FIRST_DAY_COUNTS = auto()  # so the window ends a day sooner
    SINCE_THE_RETURN = auto()
    SINCE_THE_APPROVAL = auto()  # "of this email", "from today"
    COUNTS_FROM = auto()
    ANCHOR_END = auto()
    PERIOD = auto()  # "the window", in a sentence that only says when it starts
    AT_DELIVERY = auto()
    AT_SHIPMENT = auto()
    AT_ORDER = auto()
    PURCHASE_NOUN = auto()  # the anchor only when no event is named with it
    UNTIL = auto()
    UNTIL_AFTER = auto()  # where the word follows its date
    DEADLINE = auto()
    DROP_OFF = auto()
    POSTAGE = auto()  # the label, code or permit that a return travels on
    VALIDITY = auto()
    KEEP_THE_PROOF = auto()
    EXTENDED = auto()
    FORMERLY = auto()
    BOUGHT = auto()
    BOUGHT_AFTER = auto()  # where the words follow the purchase period
    PERIOD_START = auto()
    FINAL_SALE = auto()
    ALL_SALES_FINAL = auto()
    THIS_ORDER = auto()
    SOME_ITEMS = auto()
    NONE_OF = auto()
    TIME_LIMIT = auto()  # "cannot be returned after" is no final sale

    # Whom and what a window is for
    ANY_GOODS = auto()  # as a subject: the buyer, the shop, or goods as such
    ALL_GOODS = auto()  # "any item"
    SAID_OF_GOODS = auto()  # "can be returned": the goods stand before it
    SPECIAL_GOODS = auto()  # never all that a shop sells, as a CATEGORY can be
    ONE_ITEM = auto()
    ONE_OFF = auto()  # a favour to one buyer
    SOME_BUYERS = auto()  # besides OTHER_BUYERS: words that limit a window only where they stand beside it
    MEMBERSHIP = auto()
    EVERYONE = auto()
    PROMOTION = auto()
    MONEY_BACK = auto()
    CREDIT = auto()
    EXCHANGE = auto()
    OTHER_TOPIC = auto()  # in a heading
    HABIT = auto()  # "usually return": of stock, not of a buyer
    STANDARD = auto()  # a table's row for ordinary orders
    PERMISSION = auto()  # "you may"
    HOW_LONG = auto()  # in a heading
    AFTER_THE_REQUEST = auto()  # "once approved"
    REFERS_BACK = auto()  # "these": the subject is in the sentence before
    NO_SHOP_WINDOW = auto()  # no time limit, or each seller's own

    # A support answer
    QUESTION_HEADING = auto()
    ANSWER_HEADING = auto()
    BUYERS_BELIEF = auto()  # "I read that": what the buyer wrote, wherever it stands

    # The shop and the sale
    POLICY_PAGE = auto()
    SOLD_BY = auto()
    PRIVATE_SELLER = auto()
    CUSTOM_MADE = auto()
    CUSTOM_DETAIL = auto()  # the label of "Engraving: SAM"
    YOUR_CUSTOM_GOODS = auto()
    AT_THE_TILL = auto()
    SHIPPING_ADDRESS = auto()

    # The title of a page in a PDF
    LEGAL_HEADING = auto()  # terms and conditions, or a form
    CREDIT_NOTE = auto()

    # Cancellations, returns and refunds
    SUPPOSING = auto()  # "if", but not "once": it may never happen
    REQUEST = auto()  # what arrives at a shop before the goods do
    GOODS_RECEIVED = auto()  # "we received your", "reached our warehouse": a return's news only with other signs
    DROPPED_OFF = auto()
    DROP_OFF_RECEIPT = auto()  # those of such phrases that no delivery has
    DROP_OFF_DATE = auto()
    DROP_OFF_AT = auto()  # the place follows
    DROP_OFF_PLACE = auto()
    AFTER_A_PLACE = auto()
    NO_PLACE = auto()  # "at no cost"
    RETURN_NUMBER = auto()
    SHOP_LABEL = auto()  # in a returns service's mail, before the shop's name
    SHOP_LEAD = auto()  # the same, in a sentence
    GOING_BACK = auto()  # this and the next two: over or beside the items that they are said of
    NEW_GOODS = auto()
    STAYING = auto()
    ITEM_STATUS = auto()  # marks an item in a list of the whole order
    REVERSAL_LABEL = auto()  # starts a row that names no item
    NO_GOODS = auto()  # "your patience", "the bank": follows "your" or "the", but is no item
    SPARE_PART = auto()  # "replacement filter"
    NO_EXCHANGE = auto()  # "returns and exchanges"
    REFUND_PROMISED = auto()
    RETURN_COMPLETED = auto()
    REFUND_OF = auto()  # its sum follows
    REFUND_PART = auto()  # "item refund": one row of several
    EARLIER_REFUND = auto()
    STILL_OWED = auto()  # before the sum that is left
    MORE_FOLLOWS = auto()
    NOT_CHARGED = auto()
    ADJUSTMENT = auto()  # money back for goods that the buyer keeps
    FUNDS = auto()
    TO_THE_CARD = auto()
    INSTEAD = auto()  # "instead of to your card"
    CREDIT_ISSUED = auto()
    SPEND_BY = auto()
    NO_EXPIRY = auto()
    FEE = auto()
    RETURN_FEE = auto()
    FEE_WAIVED = auto()
    LESS = auto()
    DEDUCTED = auto()
    BUSINESS_DAYS = auto()
