update documents set text_key = text_key(title, abstract);
