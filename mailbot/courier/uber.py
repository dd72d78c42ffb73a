"""The calls to Uber Direct. Each raises `CourierError`, and none may be made inside a transaction."""

import hashlib
import json
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache, cached_property
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote as escaped

import httpx2

from mailbot.courier.faults import NO_ANSWER, UNAUTHORIZED, CourierError, error_for
from mailbot.domain.pickup import Delivery, Place, Quote, Route
from mailbot.settings import Settings
from mailbot.store.courier_secrets import CourierSecrets, Token

ANSWER_SECONDS = 10
_TOKEN_MARGIN = timedelta(minutes=1)
_PARCEL = {"name": "Parcel", "quantity": 1, "size": "medium"}
_WEB_LINK = re.compile(r"https?://[!#-;=?-~]{1,2000}")


class Uber:
    def __init__(self, settings: Settings, secrets: CourierSecrets, now: datetime) -> None:
        self._settings, self._secrets, self._now = settings, secrets, now
        customer = escaped(settings.uber_customer_id or "", safe="")
        self._base = f"{settings.uber_api_url.rstrip('/')}/v1/customers/{customer}/"

    def close(self) -> None:
        if "_http" in vars(self):
            self._http.close()

    def quote(self, route: Route) -> Quote:
        with _understood():
            found = self._call("POST", "delivery_quotes", _addresses(route))
            return Quote(
                id=found["id"],
                fee=_money(found["fee"]),
                currency=(found.get("currency_type") or found["currency"]).upper(),
                expires_at=found["expires"],
                arrives_at=found.get("dropoff_eta"),
            )

    def book(self, route: Route, quote: Quote, key: str) -> Delivery:
        body = {
            **_addresses(route),
            "pickup_name": route.start.name,
            "pickup_phone_number": route.start.phone,
            "dropoff_name": route.end.name,
            "dropoff_phone_number": route.end.phone,
            **dict.fromkeys(("idempotency_key", "external_id", "manifest_reference"), key),
            "manifest_items": [_PARCEL],
            "quote_id": quote.id,
        }
        with _understood():
            return _delivery(self._call("POST", "deliveries", body))

    def delivery(self, delivery_id: str) -> Delivery:
        with _understood():
            return _delivery(self._call("GET", f"deliveries/{escaped(delivery_id, safe='')}"))

    def cancel(self, delivery_id: str) -> Delivery:
        with _understood():
            return _delivery(self._call("POST", f"deliveries/{escaped(delivery_id, safe='')}/cancel", {}))

    def find(self, quote: Quote, key: str) -> Delivery | None:
        """The delivery that `book` made, however long ago. Only the whole list can show that there is none."""
        seen: set[str] = set()
        with _understood():
            path = "deliveries"
            while path not in seen:
                seen.add(path)
                page = self._call("GET", path)
                for each in page["data"]:
                    references = (each.get("external_id"), (each.get("manifest") or {}).get("reference"))
                    if key in references or each.get("quote_id") == quote.id:
                        return _delivery(each)
                if not page.get("next_href"):
                    return None
                path = f"deliveries?{page['next_href'].partition('?')[2]}"  # the token goes to no other host
        raise CourierError(NO_ANSWER)

    @cached_property
    def _http(self) -> httpx2.Client:
        return httpx2.Client(timeout=ANSWER_SECONDS, verify=_trust(self._settings.ca_file))

    def _call(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        def send(token: str) -> httpx2.Response:
            return self._http.request(
                method, self._base + path, json=body, headers={"Authorization": f"Bearer {token}"}
            )

        cached = self._cached_token()
        response = send(cached or self._new_token())
        if cached and response.status_code == HTTPStatus.UNAUTHORIZED:
            response = send(self._new_token())
        if not response.is_success:
            raise _error(response)
        return response.json()

    @property
    def _credentials(self) -> dict[str, str]:
        secret = self._settings.uber_client_secret
        return {
            "client_id": self._settings.uber_client_id or "",
            "client_secret": secret.get_secret_value() if secret else "",
        }

    @property
    def _fingerprint(self) -> str:
        return hashlib.sha256(json.dumps([self._credentials, self._settings.uber_token_url]).encode()).hexdigest()

    def _cached_token(self) -> str | None:
        token = self._secrets.token()
        return token.text if token and token.issued_for == self._fingerprint and self._now < token.expires_at else None

    def _new_token(self) -> str:
        form = self._credentials | {"grant_type": "client_credentials", "scope": "eats.deliveries"}
        response = self._http.post(self._settings.uber_token_url, data=form)
        if response.status_code in (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN):
            raise CourierError(UNAUTHORIZED)
        if not response.is_success:
            raise _error(response)
        granted = response.json()
        expires_at = self._now + timedelta(seconds=int(granted["expires_in"])) - _TOKEN_MARGIN
        token = Token(text=granted["access_token"], issued_for=self._fingerprint, expires_at=expires_at)
        self._secrets.save_token(token)
        return token.text


@cache
def _trust(ca_file: Path | None) -> ssl.SSLContext:
    """MAILBOT_CA_FILE may hold only the mail server's authority, so the system's are kept."""
    context = ssl.create_default_context()
    if ca_file:
        context.load_verify_locations(ca_file)
    return context


@contextmanager
def _understood() -> Iterator[None]:
    """An answer that cannot be read tells as little as none."""
    try:
        yield
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, LookupError, TypeError, AttributeError):
        raise CourierError(NO_ANSWER) from None


def _error(response: httpx2.Response) -> CourierError:
    code, delivery_id = "", None
    with suppress(ValueError, LookupError, TypeError):
        body = response.json()
        code = str(body["code"])
        delivery_id = body["metadata"]["delivery_id"]
    return error_for(response.status_code, code, delivery_id)


def _addresses(route: Route) -> dict[str, str]:
    return {"pickup_address": _address(route.start), "dropoff_address": _address(route.end)}


def _address(place: Place) -> str:
    """Uber wants JSON inside a string."""
    parts = place.model_dump(include={"city", "state", "zip_code", "country"})
    return json.dumps({"street_address": place.street, **parts})


def _delivery(found: dict[str, Any]) -> Delivery:
    link = found.get("tracking_url") or ""
    return Delivery(
        id=found["id"],
        status=found["status"],
        fee=None if found.get("fee") is None else _money(found["fee"]),
        tracking_url=link if _WEB_LINK.fullmatch(link) else None,
        is_test=found.get("live_mode") is False,
    )


def _money(hundredths: int) -> Decimal:
    return Decimal(int(hundredths)).scaleb(-2)
