"""What can go wrong with a call, in words. None of them repeats Uber's message, which may quote an address."""

from http import HTTPStatus

from mailbot.errors import MailbotError

NO_ANSWER, UNAUTHORIZED, NOT_FOUND = "no_answer", "unauthorized", "delivery_not_found"
EXPIRED_QUOTE, USED_QUOTE, DUPLICATE = "expired_quote", "used_quote", "duplicate_delivery"
TOO_LATE_TO_CANCEL = "noncancelable_delivery"

_SAVE_AGAIN = 'Check them with "places", and save the right one with "place NAME: …".'
_SENTENCES = {
    NO_ANSWER: "Uber did not answer.",
    "invalid_params": f"Uber did not accept an address or a phone number. {_SAVE_AGAIN}",
    "unknown_location": f"Uber cannot find one of the two addresses. {_SAVE_AGAIN}",
    "address_undeliverable": "Uber does not deliver between these two addresses. Save a nearer drop-off place "
    'with "place NAME: …", or take the parcel there yourself.',
    EXPIRED_QUOTE: 'Uber says that the quote has expired. Ask for a new one with "pickup ORDER".',
    USED_QUOTE: "Uber says that the quote has been used. Look for its delivery at direct.uber.com before you book.",
    DUPLICATE: "Uber already has a delivery like this one under way. Confirm again once that has arrived.",
    TOO_LATE_TO_CANCEL: "Uber can no longer cancel this delivery. Contact the courier through the tracking link, "
    "or Uber's support at direct.uber.com.",
    UNAUTHORIZED: "Uber refused the credentials. Check MAILBOT_UBER_CLIENT_ID, MAILBOT_UBER_CLIENT_SECRET and "
    "MAILBOT_UBER_CUSTOMER_ID against direct.uber.com.",
    "customer_suspended": "Your Uber Direct account is suspended. Check its billing at direct.uber.com.",
    "customer_blocked": "Your Uber Direct account is blocked from deliveries. Ask Uber's support at direct.uber.com.",
    "customer_not_found": "Uber does not know this account. Check MAILBOT_UBER_CUSTOMER_ID against direct.uber.com.",
    NOT_FOUND: "Uber does not know this delivery. Look for it at direct.uber.com before you book again.",
    "customer_limited": "Your Uber Direct account has reached its rate limit. Wait ten minutes, then try again.",
    "couriers_busy": "All of Uber's couriers are busy. Try again in a few minutes.",
}
_BY_STATUS: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: UNAUTHORIZED,
    HTTPStatus.PAYMENT_REQUIRED: "customer_suspended",
    HTTPStatus.FORBIDDEN: "customer_blocked",
    HTTPStatus.NOT_FOUND: "customer_not_found",
    HTTPStatus.REQUEST_TIMEOUT: NO_ANSWER,
    HTTPStatus.CONFLICT: DUPLICATE,
    HTTPStatus.TOO_MANY_REQUESTS: "customer_limited",
}
_NEED_A_NEW_QUOTE = ("invalid_params", "unknown_location", "address_undeliverable", EXPIRED_QUOTE, USED_QUOTE)


class CourierError(MailbotError):
    def __init__(self, code: str, delivery_id: str | None = None) -> None:
        super().__init__(_SENTENCES.get(code, "Uber refused the request. Check the account at direct.uber.com."))
        self.code, self.delivery_id = code, delivery_id

    @property
    def is_certain(self) -> bool:
        """Whether the call is known to have had no effect."""
        return self.code != NO_ANSWER

    @property
    def spoils_quote(self) -> bool:
        return self.code in _NEED_A_NEW_QUOTE


def error_for(status: int, code: str, delivery_id: str | None) -> CourierError:
    if code not in _SENTENCES:
        code = _BY_STATUS.get(status, code if HTTPStatus.BAD_REQUEST <= status < 500 else NO_ANSWER)
    return CourierError(code, delivery_id)
